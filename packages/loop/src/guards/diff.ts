import { type Change, changesBetween } from '#git';
import type { Work } from '../journal.generated.js';
import type { Job, Run } from '../run.js';

/** What an attempt changed. */
export interface Diff {
  run: Run;
  job: Job;
  work: Work;
  changes: Change[];
}

/** Returns a sentence for each thing that it refuses. */
export type Guard = (diff: Diff) => string[] | Promise<string[]>;

export async function diffOf(run: Run, job: Job, work: Work): Promise<Diff> {
  return { run, job, work, changes: await changesBetween(run.repository, work.base, work.commit, { moves: true }) };
}

export function pathsOf(changes: Change[]): string[] {
  return [...new Set(changes.flatMap(({ before, after }) => [before?.path, after?.path]))].filter(
    (path) => path !== undefined,
  );
}
