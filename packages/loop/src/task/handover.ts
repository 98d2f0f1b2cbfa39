import type { AgentOutcome } from '#agents';
import { wasRefused } from '#calls';
import { grouped, type Job, oneLine, type Progress, type Work } from '#core';
import { changesBetween, editTree, pathOf, readFiles } from '#git';
import type { Inputs } from '#inputs';
import { advance, progressOf } from '#state';
import { checkSecrets } from '../landing/secrets.js';
import type { Worker } from '../worker.js';

export interface Unfinished {
  outcome: AgentOutcome;
  /** The task's progress when the agent began. */
  before: Progress;
  work: Work;
}

const mostSized = 30;

/** The work is kept for the next agent, whose attempt has the same number. */
export async function giveBack(worker: Worker, job: Job, { outcome, before, work }: Unfinished): Promise<void> {
  const back = { stage: 'open', spent: before.spent, escalated: before.escalated } as const;
  const lastCoder = wasRefused(outcome) ? before.lastCoder : { said: outcome.finalText, wasStopped: true };
  // This comes first, since after Ctrl-C git may be ended at any moment.
  advance(worker, job, 'attempt given back', { ...back, lastCoder, work, savedAs: work.ref });
  if (worker.signal.aborted || (wasRefused(outcome) && before.work)) return;
  const leak = await checkSecrets(worker, work);
  if (leak) {
    worker.emit({ type: 'warning', text: `${leak.summary} The next agent starts without this work.` });
    return advance(worker, job, 'work refused', {
      work: undefined,
      savedAs: undefined,
      rejections: [leak],
    });
  }
  if ((await changesBetween(worker.repository, work.base, work.commit)).length === 0)
    advance(worker, job, 'nothing to hand over', { work: undefined, savedAs: before.savedAs });
}

/** The tree that a coder starts from, with those of a reviewer's failing tests that it lacks. */
export async function withReviewerTests(worker: Worker, job: Job, tree: string): Promise<string> {
  const { reviewerTests = [] } = progressOf(worker, job);
  const paths = reviewerTests.map(({ path }) => path);
  const present = await readFiles(worker.repository, tree, paths);
  const edits = reviewerTests
    .filter(({ path }) => !present.has(path))
    .map(({ path, content }) => ({ path, content: Buffer.from(content) }));
  return edits.length > 0 ? editTree(worker.repository, tree, edits) : tree;
}

/** A line for each file in which a coder's starting tree differs from the branch. The backlog is never carried over. */
export async function changedFiles({ repository, project }: Inputs, base: string, tree: string): Promise<string[]> {
  const changes = (await changesBetween(repository, base, tree)).filter(
    (change) => !project.backlogFiles.includes(pathOf(change)),
  );
  const paths = changes.slice(0, mostSized).flatMap(({ after }) => after?.path ?? []);
  const files = await readFiles(repository, tree, paths);
  return changes.map(({ before, after }) => {
    if (!after) return `${oneLine(before?.path ?? '')} (deleted)`;
    const size = files.get(after.path)?.length;
    return `${oneLine(after.path)} (${before ? 'changed' : 'new'}${size === undefined ? '' : `, ${grouped(size)} bytes`})`;
  });
}
