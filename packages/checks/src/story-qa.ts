import { gateRejection, listed } from '#core';
import { checkTip, runOnTip } from '#gates';
import { render } from '#inputs';
import { type CheckContext, type Checks, type Evidence, releaseAll, type Unlocked } from '#loop';
import { ownCheck, planChecks } from '#project';
import { storyJob } from '#state';
import { lookAtApp } from './live-qa/live.js';
import type { QaContext } from './live-qa/memory.js';
import { landedWork } from './review/landed.js';
import { explainReview, review } from './review/review.js';
import type { Subject } from './review/subject.js';

/** Checks a story as a commit has it. Returns what is wrong, if anything is. */
export async function inspectStory(
  context: CheckContext & QaContext,
  { entry: { story, tasks }, commit, earlier }: Parameters<Checks['story']>[1],
  unlocked: Unlocked,
): ReturnType<Checks['story']> {
  const job = storyJob(story);
  const round = earlier === undefined ? 1 : 2;
  const done = tasks.filter(({ status }) => status === 'done');
  await checkTip(context, commit);
  // A later task may have broken what an earlier one's own check had shown.
  const layers = [
    ...planChecks(context, context.baseline.survey.graph, [], ['task']),
    ...done.flatMap((task) => ownCheck(context, task)),
  ];
  const gates = await runOnTip(context, commit, layers, `${job.id}-${round}`);
  const broken = gates.filter(({ status, required }) => status === 'failed' && required);
  if (broken.length > 0) return gateRejection(broken);

  const work = await landedWork(context, [commit], {
    'Ralph-Task': done.map(({ id }) => id),
    'Ralph-Story': [story.id],
  });
  const subject: Omit<Subject, 'evidence'> = {
    kind: 'story',
    job,
    brief: render('review-story', {
      id: story.id,
      title: story.title,
      description: story.description,
      tasks: listed(
        done.map(({ id, title, criteria }) => [`${id} ${title}`, ...criteria].join('\n  - ')),
        200,
      ),
    }),
    criteria: story.criteria.length > 0 ? story.criteria : [`The story works from start to end: ${story.title}`],
    base: work?.base ?? commit,
    commit,
    paths: work?.paths,
    round,
    attempt: round,
    earlier,
  };
  const seen = { commit, tip: commit, label: `${job.id}-${round}`, graph: context.baseline.survey.graph };
  const app = await lookAtApp(context, seen);
  if (app.status === 'failed') return app.rejection;
  const evidence: Evidence[] = [{ status: 'passed', layers, gates }, app];
  const { result, reproduced } = await review(context, { ...subject, evidence }, unlocked).finally(() =>
    releaseAll(evidence),
  );
  if (result.outcome === 'approved') return undefined;
  return {
    kind: result.outcome === 'changes' ? 'review' : 'no-verdict',
    ...explainReview(result),
    reviewerTests: reproduced,
  };
}
