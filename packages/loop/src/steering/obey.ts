import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskState } from '#backlog';
import { RalphError } from '#config';
import { deadline, type Metered } from '../limits.js';
import { advance, progressOf, reopen, restart } from '../progress.js';
import type { Job, Run, Session } from '../run.js';
import { oneLine } from '../text.js';
import type { Note, Wish } from './orders.js';
import { timeOfStamp } from './saved.js';

const lookEveryMs = 200;

export const stoppedByUser = 'You asked it to stop.';

/** Ends a build that the user has stopped while it waited for another project, and so has no turn. */
export class Stopped extends RalphError {
  constructor() {
    super(stoppedByUser);
  }
}

/** When the command began. */
export function commandStart({ stamp, company }: Session): number {
  const fellows = [...(company?.roll.members().values() ?? [])];
  return Math.min(timeOfStamp(stamp) ?? Date.now(), ...fellows.map(({ startedAt }) => startedAt));
}

export function wishOf({ orders, orderedSince }: Metered): Wish | undefined {
  return orders?.wish(orderedSince ?? Infinity);
}

/** Tells of each new wish as soon as it is made, though it is obeyed only between steps. */
export async function watchingWishes<T>(run: Run, work: () => Promise<T>): Promise<T> {
  let known: Wish | undefined;
  const watch = setInterval(() => {
    const wish = wishOf(run);
    if (wish !== known) run.emit({ type: 'steered', wish: (known = wish) });
  }, lookEveryMs);
  try {
    return await work();
  } finally {
    clearInterval(watch);
  }
}

/** A pause ends with the run's time. */
export function isPaused(run: Run): boolean {
  return wishOf(run) === 'pause' && Date.now() < deadline(run);
}

/** Returns whether it has waited. Other projects' builds go on meanwhile, and the user may commit. */
export async function holdWhilePaused(run: Run): Promise<boolean> {
  if (!isPaused(run)) return false;
  run.emit({ type: 'paused' });
  await run.turn.away(async () => {
    while (isPaused(run)) await sleep(lookEveryMs, undefined, { signal: run.signal });
  });
  run.emit({ type: 'resumed' });
  return true;
}

/** Runs `work` with a signal that aborts when the user skips the job. */
export async function untilSkipped<T>({ orders }: Run, job: Job, work: (skip: AbortSignal) => Promise<T>): Promise<T> {
  const skip = new AbortController();
  const watch = setInterval(() => orders.isSkipped(job) && skip.abort(), lookEveryMs);
  try {
    return await work(skip.signal);
  } finally {
    clearInterval(watch);
  }
}

/** Makes the waiting notes part of a job, for all its further attempts and for its reviewer. */
export function takeNotes(run: Run, job: Job): void {
  const notes = run.orders.notes().filter(({ task = job.id }) => task === job.id);
  if (notes.length === 0) return;
  advance(run, job, 'guided', { guidance: withNotes(progressOf(run, job).guidance, notes) });
  delivered(run, job, notes);
}

/** A note to a failed or blocked task gives it a new start. Returns whether any has got one. */
export function reopenAnswered(run: Run, states: TaskState[]): boolean {
  const all = run.orders.notes();
  const answered = all.length > 0 ? states.filter(({ task }) => all.some((note) => note.task === task.id)) : [];
  return answered.reduce((hasReopened, { task, state, isHeldUp }) => {
    const notes = all.filter((note) => note.task === task.id);
    if (state === 'done') {
      run.orders.removeNotes(notes);
      for (const note of notes) {
        const text = `${task.id} was done before an agent got your note: ${oneLine(note.text)}`;
        run.tally.warnings.add(text);
        run.emit({ type: 'warning', text });
      }
    }
    if ((state !== 'failed' && state !== 'blocked') || isHeldUp) return hasReopened;
    const progress = reopen(progressOf(run, task));
    restart(run, task, 'answered', { ...progress, guidance: withNotes(progress.guidance, notes) });
    delivered(run, task, notes);
    return true;
  }, false);
}

/** For a run's summary. Such a note would otherwise turn up unannounced, in a later run's first prompt. */
export function unreadNotes({ orders }: Run): string[] {
  return orders.notes().map(({ text, task }) => {
    const reader = task === undefined ? 'the next prompt' : oneLine(task);
    return `No agent has got your note yet, and it waits for ${reader}: ${oneLine(text)}`;
  });
}

/** A crash between the journal and the removal of a note must not double it. */
function withNotes(guidance: string[] | undefined, notes: Note[]): string[] {
  return [...new Set([...(guidance ?? []), ...notes.map(({ text }) => text)])];
}

function delivered({ orders, emit }: Run, { id }: Job, notes: Note[]): void {
  orders.removeNotes(notes);
  for (const { text } of notes) emit({ type: 'notice', text: `  Your note goes to ${oneLine(id)}: ${oneLine(text)}` });
}
