import { createHash } from 'node:crypto';
import { type Backlog, type TaskState, taskStates } from '#backlog';
import type { JournalEntry, Progress } from './journal.generated.js';
import type { Journal } from './journal.js';
import { readKnownIssues } from './known-issues.js';
import { isInBacklog, type Job, type Run } from './run.js';

/** Changes when the task's text does, which gives a failed or blocked task a new start, or the backlog calls it either. */
export function fingerprint(job: Job): string {
  const { title, description, criteria, notes, mayChange, bootstrap, verification, fieldRequirements, matchSpec } = job;
  const text = JSON.stringify([
    title,
    description,
    criteria,
    notes,
    mayChange,
    bootstrap,
    verification?.command,
    verification?.expectedFields,
    ...(fieldRequirements.length > 0 ? [fieldRequirements, matchSpec] : []),
    ...(job.tdd === undefined ? [] : [{ tdd: job.tdd }]),
    ...(job.setback ? [job.setback.state] : []),
  ]);
  return hash(text);
}

function hash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

export function freshProgress(job: Job): Progress {
  return { fingerprint: fingerprint(job), titleHash: hash(job.title), stage: 'open', spent: 0, rejections: [] };
}

export function progressOf({ journal, project }: Pick<Run, 'journal' | 'project'>, job: Job): Progress {
  const progress = journal.progress(project.name, job.id);
  if (progress?.fingerprint === fingerprint(job)) return progress;
  // The answer to a question comes as new text, and the agent should see what it answers.
  const isAnswered = progress?.stage === 'blocked' && progress.titleHash === hash(job.title);
  return isAnswered ? { ...reopen(progress), fingerprint: fingerprint(job) } : freshProgress(job);
}

/** Review findings spend a round and no attempt, so each round adds one. */
export function attemptsAllowed({ project }: Pick<Run, 'project'>, progress: Progress): number {
  const { rounds = 0, forfeited = 0, spent } = progress;
  // The setting may have been lowered since they were spent.
  return Math.max(spent, project.settings.attempts + rounds - forfeited);
}

/** Whether no further coder may start. */
export function isExhausted(run: Pick<Run, 'project'>, progress: Progress): boolean {
  const { spent, rounds = 0, rejections } = progress;
  const isUnreviewed = rejections.at(-1)?.kind === 'no-verdict';
  return isUnreviewed || rounds >= run.project.settings.review.rounds || spent >= attemptsAllowed(run, progress);
}

/** A new start that knows how the last one ended. Work that was blocked or never reviewed is kept: nothing was wrong with it. */
export function reopen({ fingerprint, titleHash, stage, rejections, work, conflicts, guidance }: Progress): Progress {
  if (work && rejections.at(-1)?.kind === 'no-verdict') {
    const findings = rejections.filter(({ kind }) => kind === 'review');
    return {
      fingerprint,
      titleHash,
      stage: 'judging',
      spent: 1,
      rejections: findings,
      work,
      savedAs: work.ref,
      guidance,
    };
  }
  return {
    fingerprint,
    titleHash,
    stage: 'open',
    spent: 0,
    rejections,
    guidance,
    ...(stage === 'blocked' && { work, conflicts }),
  };
}

/** Whether the backlog at the tip still asks for this job, in these words, and has done what it depends on. */
export async function isCurrent({ inputs }: Run, job: Job, tip: string): Promise<boolean> {
  if (!isInBacklog(job)) return true;
  const open = (await inputs.backlog(tip)).tasks.filter(({ status }) => status === 'open');
  const task = open.find(({ id }) => id === job.id);
  return !!task && fingerprint(task) === fingerprint(job) && !open.some(({ id }) => task.dependsOn.includes(id));
}

export async function currentStates(
  { inputs, project, journal, elsewhere, orders }: Run,
  tip: string,
): Promise<TaskState[]> {
  const knownIssues = (await inputs.texts(tip, [project.knownIssues])).get(project.knownIssues);
  const backlog = await inputs.backlog(tip);
  return statesOf(backlog, project.name, {
    journal,
    knownIssues,
    skipped: orders.skipped(),
    elsewhere: await elsewhere.unfinished(backlog, tip),
  });
}

/** Journals a step of a job. */
export function advance(
  run: Run,
  job: Job,
  step: string,
  change: Partial<Progress>,
  more: Pick<JournalEntry, 'end' | 'story'> = {},
): void {
  const progress = { ...progressOf(run, job), worktree: undefined, candidate: undefined, ...change };
  run.journal.write(step, { ...more, task: { project: run.project.name, id: job.id, progress } });
}

/** Journals a new start, which inherits nothing. */
export function restart({ journal, project }: Run, { id }: Job, step: string, progress: Progress): void {
  journal.write(step, { task: { project: project.name, id, progress } });
}

interface Knowledge {
  journal?: Journal;
  knownIssues?: string;
  /** The tasks of other projects that are needed and not done. */
  elsewhere?: Set<string>;
  /** The titles, by id, of the tasks that the user has skipped with ralph-control. */
  skipped?: Map<string, string>;
  isReopened?: (task: Job) => boolean;
}

/** The journal knows this clone's setbacks. known-issues.md carries them to other clones. */
export function statesOf(
  backlog: Backlog,
  project: string,
  { journal, knownIssues = '', elsewhere, skipped, isReopened }: Knowledge,
): TaskState[] {
  const listed = readKnownIssues(knownIssues);
  return taskStates(
    backlog.tasks,
    (task) => {
      if (skipped?.get(task.id) === task.title)
        return { state: 'skipped', reason: 'You skipped it with ralph-control.' };
      if (isReopened?.(task)) return undefined;
      const progress = journal?.progress(project, task.id);
      if (progress && progress.fingerprint === fingerprint(task)) {
        const { stage, rejections } = progress;
        return stage === 'failed' || stage === 'blocked'
          ? { state: stage, reason: rejections.at(-1)?.summary ?? '' }
          : undefined;
      }
      const issue = listed.get(task.id);
      return issue && issue.fingerprint === fingerprint(task)
        ? { state: issue.state, reason: 'See known-issues.md.' }
        : task.setback;
    },
    elsewhere,
  );
}
