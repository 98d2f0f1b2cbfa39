import type { AgentOutcome } from '#agents';
import { wasRefused } from '#calls';
import { grouped, type Job, listed, oneLine, type Progress, type Work } from '#core';
import { type Change, changesBetween, editTree, readFiles } from '#git';
import { advance, progressOf } from '#state';
import { checkSecrets } from '../landing/secrets.js';
import type { Worker } from '../worker.js';

export interface Unfinished {
  outcome: AgentOutcome;
  /** The task's progress when the agent began. */
  before: Progress;
  work: Work;
}

const mostFiles = 30;

/** The work is kept for the next agent, whose attempt has the same number. */
export async function giveBack(worker: Worker, job: Job, { outcome, before, work }: Unfinished): Promise<void> {
  const back = { stage: 'open', spent: before.spent, escalated: before.escalated } as const;
  // This comes first, since after Ctrl-C git may be ended at any moment.
  advance(worker, job, 'attempt given back', { ...back, work, savedAs: work.ref });
  if (worker.signal.aborted || (wasRefused(outcome) && before.work)) return;
  const leak = await checkSecrets(worker, work);
  if (leak) {
    worker.emit({ type: 'warning', text: `${leak.summary} The next agent starts without this work.` });
    return advance(worker, job, 'work refused', {
      handover: undefined,
      work: undefined,
      savedAs: undefined,
      rejections: [leak],
    });
  }
  const handover = await workSoFar(worker, work, outcome.finalText);
  advance(worker, job, 'handed over', handover ? { handover } : { handover, work: undefined, savedAs: before.savedAs });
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

/** What an agent that was stopped midway has done, for the one that carries on. Undefined when it left no change. */
export async function workSoFar({ repository }: Worker, work: Work, lastWords: string): Promise<string | undefined> {
  const changes = await changesBetween(repository, work.base, work.commit);
  if (changes.length === 0) return undefined;
  const paths = changes.slice(0, mostFiles).flatMap(({ after }) => after?.path ?? []);
  const files = await readFiles(repository, work.commit, paths);
  const describe = ({ before, after }: Change): string => {
    if (!after) return `${oneLine(before?.path ?? '')} (deleted)`;
    const size = files.get(after.path)?.length;
    return `${oneLine(after.path)} (${before ? 'changed' : 'new'}${size === undefined ? '' : `, ${grouped(size)} bytes`})`;
  };
  return [listed(changes.map(describe), mostFiles), ...(lastWords ? [`Its last words: ${lastWords}`] : [])].join(
    '\n\n',
  );
}
