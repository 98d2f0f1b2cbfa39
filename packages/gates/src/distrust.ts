import type { GateContext } from './context.js';

/** What an attempt's tests did to the gates' dependencies must not help the next attempt, whether or not this one lands. */
export function distrustGates({ baseline, gateSite, emit }: GateContext, { hasFailed }: { hasFailed: boolean }): void {
  const touched = (hasFailed || !baseline.gatesChangeSetup) && gateSite.distrustIfTouched();
  if (touched) emit({ type: 'notice', text: `The gates changed ${touched}, so their worktree will be set up again` });
}
