import { repairId } from '#core';
import { isOnRefs, waitingCommits } from '#git';
import type { Worker } from '../worker.js';

/**
 * A task whose waiting commit was set aside is open again by itself. A repair and a story's fix are in no backlog, so the proof and the
 * QA that relied on them are owed anew.
 */
export async function oweWhatWasOvertaken({
  journal,
  repository,
  project: { name: project },
}: Pick<Worker, 'journal' | 'repository' | 'project'>): Promise<void> {
  const isGone = async (commit: string): Promise<boolean> =>
    !(await waitingCommits(repository)).includes(commit) && !(await isOnRefs(repository, commit, 'refs/heads'));
  const repair = journal.endOwedSince(project) ? undefined : journal.progress(project, repairId)?.candidate;
  if (repair && (await isGone(repair.commit)))
    journal.write('repair overtaken', {
      end: { project, since: repair.parent },
      task: { project, id: repairId, progress: null },
    });
  for (const { id, story, checked } of journal.bookkeeping) {
    if (story === undefined || checked === undefined || !(await isGone(checked))) continue;
    journal.write('story overtaken', {
      story: { project, id: story, check: { stage: 'owed' } },
      bookkeeping: journal.bookkeeping.filter((entry) => entry.id !== id || entry.checked !== checked),
    });
  }
}
