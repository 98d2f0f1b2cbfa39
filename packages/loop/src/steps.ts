import type { Step } from './events.js';
import { attemptsAllowed, progressOf } from './progress.js';
import type { Job, Run } from './run.js';

// For each worker, how long its steps have taken so far.
const counted = new WeakMap<Run, number>();

/** Runs one step of a task's way, and tells how long it took without the steps inside it. */
export async function timed<T>(run: Run, job: Job, step: Step, work: () => Promise<T>): Promise<T> {
  const progress = progressOf(run, job);
  const { spent, stage } = progress;
  // Setting up belongs to the attempt that is about to begin.
  const [attempt, start] = [step === 'setup' && stage === 'open' ? spent + 1 : spent, performance.now()];
  const before = counted.get(run) ?? 0;
  run.emit({ type: 'step-started', task: job, attempt, of: attemptsAllowed(run, progress), step });
  try {
    return await work();
  } finally {
    const total = before + performance.now() - start;
    const durationMs = Math.round(total - (counted.get(run) ?? 0));
    counted.set(run, total);
    run.emit({ type: 'step-ended', task: job, attempt, step, durationMs });
  }
}
