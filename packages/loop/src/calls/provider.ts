import { setTimeout as sleep } from 'node:timers/promises';
import { limitReached, type Metered } from '../limits.js';
import type { Session } from '../run.js';
import type { Outcome } from '../task.js';

const firstWaitMs = 5000;
const longestWaitMs = 15 * 60_000;

/** Waits until a rate limit resets, or ever longer where the provider does not say when. */
export async function waitForProvider(
  run: Session & Metered,
  { message, resetsAt }: { message: string; resetsAt?: number },
): Promise<Outcome | undefined> {
  const { tally, project, signal, emit } = run;
  const backoffMs = Math.min(firstWaitMs * 3 ** tally.outages++, longestWaitMs);
  const waitMs = resetsAt && resetsAt > Date.now() ? resetsAt - Date.now() + 1000 : backoffMs;
  const limit = limitReached(run);
  if (limit || tally.waitedMs + waitMs > project.settings.limits.waitSeconds * 1000) {
    return {
      kind: 'stopped',
      why: `The provider is unavailable: ${message}\n${limit?.why ?? 'Waiting for it would pass limits.waitSeconds.'} No attempt was spent.`,
    };
  }
  emit({
    type: 'warning',
    text: `The provider is unavailable: ${message}\nWaiting ${Math.round(waitMs / 1000)} s. No attempt is spent.`,
  });
  tally.waitedMs += waitMs;
  await sleep(waitMs, undefined, { signal });
  return undefined;
}
