import { type Job, type Merge, type Progress, updateId, type Work } from '#core';
import {
  commitTree,
  deleteRefs,
  editTree,
  findCommit,
  idsAt,
  isAncestor,
  listEntriesOf,
  type Repository,
  saveRef,
} from '#git';
import { advance, progressOf, savedRefName } from '#state';
import { rebase } from '../task/rebase.js';
import type { Worker } from '../worker.js';

/** It keeps the merge that a project's attempts build on, so that a new run finds the very same commits. */
function refOf(repository: Repository, project: string): string {
  return savedRefName(repository, project, updateId, 'merged');
}

export async function savedMerge(repository: Repository, project: string, name: string): Promise<Merge | undefined> {
  const marked = await findCommit(repository, refOf(repository, project));
  if (!marked) return undefined;
  const { git } = repository;
  const [base = '', ours = '', theirs = ''] = (await git.text(['rev-parse', `${marked}^`, `${marked}^^@`])).split('\n');
  const text = await git.text(['cat-file', 'commit', marked]);
  const conflicts = JSON.parse(text.slice(text.indexOf('\n\n'))) as string[];
  return { name, ours, theirs, fork: await git.text(['merge-base', ours, theirs]), base, marked, conflicts };
}

export function saveMerge({ repository, project }: Worker, { marked }: Merge): Promise<void> {
  return saveRef(repository, refOf(repository, project.name), marked);
}

/** For a merge that this tip has, whoever made it, or that was meant for another history. */
export async function forgetMerge(
  { repository, project, journal }: Pick<Worker, 'repository' | 'project' | 'journal'>,
  tip: string,
): Promise<void> {
  const progress = journal.progress(project.name, updateId);
  // Its landing closes that one.
  const isLanding = progress?.candidate && (await isAncestor(repository, progress.candidate.commit, tip));
  if (progress && !isLanding) journal.write('done', { task: { project: project.name, id: updateId, progress: null } });
  await deleteRefs(repository, [refOf(repository, project.name)]);
}

/** Puts a job's progress on this merge. One without conflicts is checked before any coder is paid. */
export async function takeUpMerge(worker: Worker, job: Job, merge: Merge, earlier?: Merge): Promise<void> {
  const { work, stage, spent, conflicts = [] } = progressOf(worker, job);
  if (work?.base === merge.base || stage === 'asking') return;
  if (work && work.commit !== work.base) {
    const moved = await carried(worker, work, merge, stage);
    // The markers of an earlier conflict may still be in the work.
    const marked = new Set([...conflicts, ...(earlier?.conflicts ?? []), ...(moved.conflicts ?? [])]);
    return advance(worker, job, 'merged anew', { ...moved, conflicts: [...marked] });
  }
  if (merge.conflicts.length > 0) return advance(worker, job, 'merged', { stage: 'open', work: undefined });
  // A guard has taken the last attempt's work away, and this merge is known to be red.
  if (!work && spent > 0) return;
  const ref = refOf(worker.repository, worker.project.name);
  advance(worker, job, 'merged', { stage: 'judging', work: { commit: merge.base, base: merge.base, ref } });
}

/** A coder's work on an earlier merge, on this one. It does not answer a conflict that either side has changed since. */
async function carried(worker: Worker, work: Work, merge: Merge, stage: Progress['stage']): Promise<Partial<Progress>> {
  const { repository } = worker;
  const sidesOf = (base: string): Promise<(string | undefined)[][]> =>
    Promise.all([1, 2].map((parent) => idsAt(repository, `${base}^${parent}`, merge.conflicts)));
  const [before, now] = [await sidesOf(work.base), await sidesOf(merge.base)];
  const fresh = merge.conflicts.filter((_, index) => now.some((ids, side) => ids[index] !== before[side]?.[index]));
  const moved = await rebase(worker, work, merge.base);
  const entries = fresh.length > 0 ? await listEntriesOf(repository, merge.marked, fresh) : [];
  const edits = fresh.map((path) => ({ path, content: entries.find((entry) => entry.path === path) }));
  const tree = await editTree(repository, 'commit' in moved ? moved.commit : moved.tree, edits);
  const commit = await commitTree(repository, tree, merge.base, 'Work on an earlier merge');
  const conflicts = 'commit' in moved ? [] : moved.paths;
  const isWhole = stage !== 'open' && fresh.length + conflicts.length === 0;
  return { stage: isWhole ? 'judging' : 'open', work: { ...work, base: merge.base, commit }, conflicts };
}
