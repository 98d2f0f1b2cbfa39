import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskState } from '#core';
import { commandFor, type Scope } from '#project';
import { needsOf, readHistory, readStatus, type Status, wasKilled } from '#state';
import type { QaStory } from '../qa-report.generated.js';
import { savedReports } from '../saved-reports.js';
import { readImages, readLogs } from './attachments.js';
import type { Facts, Page } from './data.js';
import { readDiffs } from './diffs.js';
import { readDrift } from './drift.js';
import { toRun } from './runs.js';
import { joinTasks } from './tasks.js';
import { cleaned } from './text.js';
import { verdictOf } from './verdict.js';

export interface PageOptions {
  mask: (text: string) => string;
  /** Where the caller has read it already. */
  status?: Status;
  /** The tasks as the run's branch has them, where a build has just ended. */
  states?: TaskState[];
  /** What kept the build that has just ended from starting, or from opening its pull request. */
  error?: string;
  /** How long git may take over the diffs. */
  diffSeconds?: number;
}

/** Gathers all that the page shows. A source that cannot be read is named, and the rest is shown without it. */
export async function readPage(scope: Scope, options: PageOptions): Promise<Page> {
  const { project, workspace } = scope;
  const { mask, diffSeconds = 20 } = options;
  const place = { root: workspace.root, reports: project.reports };
  const status = options.status ?? (await statusOrProblem(scope));
  const states = options.states?.length ? options.states : status.states;
  const { qa, metrics } = savedReports(join(place.root, place.reports));
  const gaps = [
    ...(status.warning ? [status.warning] : []),
    ...(
      [
        ['qa_report.json', qa, 'attempts and evidence'],
        ['metrics.json', metrics, 'time and cost'],
      ] as const
    )
      .filter(([name, report]) => !report && existsSync(join(place.root, place.reports, name)))
      .map(
        ([name, , lost]) => `${place.reports}/${name} is damaged, or from a newer nx-ralph, so ${lost} are not shown.`,
      ),
  ];
  const records = qa?.tasks ?? [];
  const named = records.flatMap(({ commit, attempts }) => [commit, ...attempts.map(({ savedAs }) => savedAs)]);
  const history = await readHistory(
    scope,
    qa?.branch,
    named.filter((name) => name !== undefined),
  ).catch((error: Error) => void (records.length > 0 && gaps.push(`No diff is shown. ${error.message}`)));
  const buildCommand = commandFor(scope, 'build');
  const runs = metrics?.runs.map((run) => toRun(run, buildCommand)) ?? [];
  const builds = runs.filter(({ isBuild }) => isBuild);
  const tasks = joinTasks({ states, records, builds, history, mask });
  const stopped = qa?.target === 'build' ? qa.stopped : builds.at(-1)?.stopped;
  const error = options.error ?? (qa?.refused && qa.stopped);
  const { regression, finalProof, end, verify, flaky, flakyTests, redThroughout, branchReview } = qa ?? {};
  const facts = cleaned<Facts>(
    {
      project: project.name,
      backlog: status.backlog,
      buildCommand,
      branch: qa?.branch ? { name: qa.branch, exists: history?.branchExists ?? false, base: history?.base } : undefined,
      problem: status.problem,
      lastBuild: {
        state: status.run ? 'running' : wasKilled(place.root, project.name) ? 'killed' : 'ended',
        stopped: error !== undefined && mask(error) === stopped ? undefined : stopped,
        error,
      },
      owesEnd: history?.owesEnd ?? false,
      tasks,
      needs: needsOf(scope, states),
      stories: storiesOf(qa?.stories ?? [], status),
      drift: readDrift(place.root, project),
      ...{ regression, finalProof, end, verify, flaky, flakyTests, redThroughout, branchReview, gaps, runs },
      usage: metrics?.usage,
    },
    mask,
  );
  return {
    ...facts,
    verdict: verdictOf(facts),
    diffs: await readDiffs(tasks, history, mask, AbortSignal.timeout(diffSeconds * 1000)),
    logs: readLogs(facts, place, mask),
    images: readImages(facts, place),
  };
}

export function statusOrProblem(scope: Scope): Promise<Status> {
  return readStatus(scope).catch((error: Error) => ({ states: [], problem: error.message }));
}

/** The status knows which stories are unsettled now, and the records know the rest. */
function storiesOf(records: QaStory[], { stories = [] }: Status): QaStory[] {
  const unsettled = stories.map(({ story: { id, title }, state }) => ({
    reviews: [],
    ...records.find((record) => record.id === id),
    id,
    title,
    state,
  }));
  const others = records.filter(({ id }) => !unsettled.some((story) => story.id === id));
  return [...unsettled, ...others];
}
