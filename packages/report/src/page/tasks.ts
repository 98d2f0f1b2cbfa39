import { gradeOf, type TaskState } from '#core';
import type { History } from '#state';
import type { QaTask } from '../qa-report.generated.js';
import type { PageTask, Run } from './data.js';
import { runOf } from './runs.js';

interface Sources {
  states: TaskState[];
  records: QaTask[];
  builds: Run[];
  history?: History;
  mask: (text: string) => string;
}

/** The grade follows from the rest of the evidence, which is all that a report need hold. */
function graded(evidence: QaTask['evidence']): QaTask['evidence'] {
  return evidence && { ...evidence, grade: gradeOf(evidence) };
}

/** Each task of the backlog with its record, and then the records that belong to none. */
export function joinTasks({ states, records, builds, history, mask }: Sources): PageTask[] {
  const unclaimed = new Map(records.map((record) => [record.id, record]));
  const recorded = (record?: QaTask): Pick<PageTask, 'reviews' | 'attempts'> => ({
    reviews: record?.reviews ?? [],
    attempts: record?.attempts.map((attempt) => ({ ...attempt, run: runOf(attempt, builds) })) ?? [],
  });
  const own = states.map(({ task, state, reason }): PageTask => {
    const { id, title, description, criteria, dependsOn } = task;
    const found = unclaimed.get(mask(id));
    unclaimed.delete(mask(id));
    // Ids start again in a new backlog, and the proof of an old task says nothing of a new one.
    const record = found?.state === 'done' && found.title !== mask(title) ? undefined : found;
    const unmerged = history?.unmerged(id);
    // With --branch, or after a switch, the checkout's backlog does not know what has landed.
    const isDone = state === 'done' || (record?.state === 'done' && !!unmerged && !history?.isCheckedOut);
    const shown = { id, title, description, criteria, dependsOn, ...recorded(record) };
    if (isDone) {
      const proof = record?.state === 'done' ? record : undefined;
      return {
        ...shown,
        state: 'done',
        commit: unmerged ?? proof?.commit,
        isUnmerged: !!unmerged,
        evidence: graded(proof?.evidence),
      };
    }
    const saved = history?.savedWork.get(id);
    const isJudged = record?.attempts.some(({ savedAs }) => savedAs === saved);
    return { ...shown, state, reason, unfinished: isJudged ? undefined : saved };
  });
  const extra = [...unclaimed.values()].map((record): PageTask => {
    const { id, title, state, commit, evidence } = record;
    const isUnmerged = commit !== undefined && history?.ahead.has(commit);
    const reason = state === 'done' ? undefined : record.attempts.at(-1)?.summary;
    const text = { description: '', criteria: [], dependsOn: [] };
    return {
      id,
      title,
      state,
      reason,
      isExtra: true,
      commit,
      isUnmerged,
      evidence: graded(evidence),
      ...text,
      ...recorded(record),
    };
  });
  return [...own, ...extra];
}
