import { gradeOf, repairId, type TaskState, updateId } from '#core';
import type { History, Status } from '#state';
import type { QaTask } from '../qa-report.generated.js';
import type { PageTask, Run } from './data.js';
import { runOf } from './runs.js';

interface Sources {
  status: Status;
  records: QaTask[];
  builds: Run[];
  history?: History;
  mask: (text: string) => string;
}

/** The grade follows from the rest of the evidence, which is all that a report need hold. */
function graded(evidence: QaTask['evidence']): QaTask['evidence'] {
  return evidence && { ...evidence, grade: gradeOf(evidence) };
}

/** By the task's id. Ids start again in a new backlog, and the record of an old task says nothing of a new one. */
export function ownRecords(states: TaskState[], records: QaTask[], mask: Sources['mask']): Map<string, QaTask> {
  const byId = new Map(records.map((record) => [record.id, record]));
  return new Map(
    states.flatMap(({ task: { id, title }, state }) => {
      const record = byId.get(mask(id));
      const isOwn = record?.title === mask(title) && (record.state !== 'done' || state === 'done');
      return isOwn ? [[id, record] as const] : [];
    }),
  );
}

/** Each task of the backlog with its record, and then the other records that still matter. */
export function joinTasks({ status, records, builds, history, mask }: Sources): PageTask[] {
  const { states, stories = [], run } = status;
  const atHand = new Map(run?.tasks.map((task) => [task.id, task]));
  const ongoing = (id: string): PageTask['state'] | undefined =>
    atHand.has(id) ? (run?.state === 'paused' ? 'paused' : 'running') : undefined;
  const recorded = (record?: QaTask): Pick<PageTask, 'reviews' | 'attempts'> => {
    const { id = '', reviews = [], attempts = [] } = record ?? {};
    const last = attempts.at(-1);
    const isGoingOn = last?.outcome === 'interrupted' && last.attempt === atHand.get(id)?.attempt;
    const ended = isGoingOn ? attempts.slice(0, -1) : attempts;
    return { reviews, attempts: ended.map((attempt) => ({ ...attempt, run: runOf(attempt, builds) })) };
  };
  const recordedIds = new Set(records.map(({ id }) => id));
  const ownById = ownRecords(states, records, mask);
  const own = states.map(({ task, state, reason }): PageTask => {
    const { id, title, description, dependsOn } = task;
    const record = ownById.get(id);
    // A task without criteria is reviewed against one that is made from its title.
    const judged = record?.reviews?.at(-1)?.criteria.map(({ criterion }) => criterion) ?? [];
    const criteria = task.criteria.length > 0 ? task.criteria : judged;
    const shown = { id, title, description, criteria, dependsOn, ...recorded(record) };
    if (state === 'done') {
      const unmerged = history?.unmerged(id);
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
    const isOfAnother = !record && recordedIds.has(mask(id));
    return {
      ...shown,
      state: ongoing(mask(id)) ?? state,
      reason,
      unfinished: isJudged || isOfAnother ? undefined : saved,
    };
  });
  const taken = new Set(states.map(({ task }) => mask(task.id)));
  const owed = new Set([
    ...(history?.failedProof ? [repairId] : []),
    ...(history?.owedMerge ? [updateId] : []),
    ...stories.map(({ story }) => mask(`story:${story.id}`)),
  ]);
  const extra = records.flatMap((record): PageTask[] => {
    const { id, title, state, commit, evidence } = record;
    const isUnmerged = commit !== undefined && history?.ahead.has(commit);
    const matters = state === 'done' ? isUnmerged : owed.has(id) || atHand.has(id);
    if (taken.has(id) || !matters) return [];
    const reason = state === 'done' ? undefined : record.attempts.at(-1)?.summary;
    const text = { description: '', criteria: [], dependsOn: [] };
    const shown = { id, title, state: ongoing(id) ?? state, reason, isExtra: true, commit, isUnmerged };
    return [{ ...shown, evidence: graded(evidence), ...text, ...recorded(record) }];
  });
  return [...own, ...extra];
}
