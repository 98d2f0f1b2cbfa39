import type { Step } from './events.js';
import { progressOf } from './progress.js';
import type { Job, Run } from './run.js';

/** Runs one step of a task's way, and tells how long it took. */
export async function timed<T>(run: Run, job: Job, step: Step, work: () => Promise<T>): Promise<T> {
  const { spent, stage } = progressOf(run, job);
  // Setting up belongs to the attempt that is about to begin.
  const [attempt, start] = [step === 'setup' && stage === 'open' ? spent + 1 : spent, performance.now()];
  try {
    return await work();
  } finally {
    run.emit({ type: 'step-ended', task: job, attempt, step, durationMs: Math.round(performance.now() - start) });
  }
}
