import { join } from 'node:path';
import { decodeText } from '#config';
import { changesBetween, editTree } from '#git';
import { knownIssueMessage } from './commit-message.js';
import { commitOn } from './commit.js';
import { writeWhole } from './files.js';
import { pathsOf } from './guards/diff.js';
import { type KnownIssue, withKnownIssue } from './known-issues.js';
import { explainObstacle, landCommit, tipOf } from './land.js';
import { advance, progressOf } from './progress.js';
import type { Job, Run } from './run.js';
import type { Outcome } from './task.js';

/** Gives a task up for now. The journal decides; known-issues.md tells the team, as far as git lets it. */
export async function putAside(run: Run, job: Job, state: 'failed' | 'blocked'): Promise<Outcome> {
  const { rejections, savedAs, fingerprint } = progressOf(run, job);
  const last = rejections.at(-1);
  if (!job.repairsSince) {
    const account = last?.detail ?? 'No attempt was left.';
    const problem = await record(run, {
      id: job.id,
      title: job.title,
      state,
      fingerprint,
      account: run.supervisor.mask(account),
      savedAs,
    });
    if (problem) run.emit({ type: 'warning', text: `${run.project.knownIssues} could not be committed. ${problem}` });
  }
  advance(run, job, state, { stage: state });
  run.emit({ type: 'task-ended', task: job, state, reason: last?.summary });
  return { kind: state };
}

async function record(run: Run, issue: KnownIssue): Promise<string | undefined> {
  const { inputs, project, repository } = run;
  const path = project.knownIssues;
  for (;;) {
    const tip = await tipOf(run);
    const { text, encode } = decodeText((await inputs.bytes(tip, [path])).get(path) ?? Buffer.alloc(0));
    const updated = withKnownIssue(text, issue);
    if (updated === text) return undefined;
    if (inputs.isIgnored(path)) return void writeWhole(join(repository.workspaceRoot, path), encode(updated));
    const committed = await commitOn(
      run,
      tip,
      await editTree(repository, tip, [{ path, content: encode(updated) }]),
      knownIssueMessage(project, issue.id),
    );
    if ('rejection' in committed) return committed.rejection.detail;
    // No gate checks this commit, so it may hold nothing else.
    const others = pathsOf(await changesBetween(repository, tip, committed.commit)).filter(
      (changed) => changed !== path,
    );
    if (others.length > 0) return `A git hook changed ${others[0]} too.`;
    const result = await landCommit(run, { from: tip, to: committed.commit });
    if (result.kind !== 'moved') return result.kind === 'landed' ? undefined : explainObstacle(result);
  }
}
