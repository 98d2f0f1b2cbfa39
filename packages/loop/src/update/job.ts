import { type Job, listed, type Merge, oneLine, ownJob, updateId } from '#core';
import { type Diff, render } from '#inputs';

/** Its text names no commit, so its attempts, its question and its work outlast a move of either branch. */
export function updateJob(): Job {
  return ownJob({
    id: updateId,
    title: 'Merge the default branch',
    description: render('merge'),
    criteria: ['What either side changed still holds, and nothing is changed beyond what the merge needs.'],
  });
}

export function mergeJob(merge: Merge, branch: string): Job {
  const { name, conflicts } = merge;
  const short = (key: 'ours' | 'theirs' | 'fork' | 'base'): string => merge[key].slice(0, 12);
  const context = render('merge-sides', {
    name,
    branch,
    ours: short('ours'),
    theirs: short('theirs'),
    fork: short('fork'),
    base: short('base'),
    conflicts: conflicts.length > 0 ? render('merge-conflicts', { paths: listed(conflicts.map(oneLine), 200) }) : '',
  });
  return { ...updateJob(), context, merges: merge };
}

/** Whether this is a merge that holds nothing of an agent's, not even a choice between the sides. */
export function isPlainMerge({ job, changes }: Diff): boolean {
  return job.merges?.conflicts.length === 0 && changes.length === 0;
}
