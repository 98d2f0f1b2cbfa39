import { failingTests, type GateResult, hasPassed, testName, type TestResult } from '#core';
import { checksBehind, type LayerCheck } from '#project';
import type { GateContext } from './context.js';
import { distrustGates } from './distrust.js';
import { runOnEarlier } from './landed.js';
import { filesOf } from './reruns.js';
import { testsBefore } from './tests-before.js';

/** What the tests that a candidate has failed do without its change. */
export type OnTip =
  /** Nothing new speaks for the candidate. */
  | 'steady'
  /** One has failed there too, and is known as flaky from now on. */
  | 'flaky'
  /** One that had passed there now fails every time. */
  | 'red';

// A test that fails half of the time passes all of these runs once in 32 times. A slow layer gets fewer.
const mostRuns = 5;
const longestMs = 60_000;

/** Tries on the tip the old tests that a candidate has failed. */
export async function tryOnTip(
  context: GateContext,
  tip: string,
  failures: GateResult[],
  checks: LayerCheck[],
): Promise<OnTip> {
  const { baseline } = context;
  if (context.isAdvice) return 'steady';
  // One failure that is surely the candidate's rejects it anyway.
  if (failures.some((failure) => failingTests(failure).length === 0)) return 'steady';
  const suspects = failures.flatMap(failingTests);
  const names = new Set(suspects.map(testName));
  if ([...names].some((name) => baseline.steady.has(name))) return 'steady';
  const needed = checksBehind(checks, failures);
  const passedBefore = new Set((await testsBefore(context, tip, needed)).filter(hasPassed).map(testName));
  if ([...names].some((name) => !passedBefore.has(name))) return 'steady';

  context.emit({ type: 'notice', text: '  Checking whether that also fails now and then without the change' });
  distrustGates(context, { hasFailed: false });
  const known = baseline.store.flaky();
  const among = ({ tests = [] }: GateResult, ...statuses: TestResult['status'][]): string[] =>
    tests.flatMap((test) => (statuses.includes(test.status) && names.has(testName(test)) ? testName(test) : []));
  // These passes would read as the attempt's own.
  const quiet: GateContext = {
    ...context,
    emit: (event) => (event.type === 'gate-ran' ? undefined : context.emit(event)),
  };
  const startedAt = Date.now();
  for (let runs = 0; runs < mostRuns && Date.now() - startedAt < longestMs; runs++) {
    const results = await runOnEarlier(quiet, tip, needed, 'flaky', { only: filesOf(suspects), useCache: true });
    const unsteady = results.flatMap((result) => among(result, 'failed', 'flaky'));
    baseline.store.addFlaky(unsteady);
    if (unsteady.some((name) => !known.has(name))) return 'flaky';
    // A test that was known as flaky has had many runs to pass in.
    const red = results.flatMap((result) => among(result, 'failed'));
    baseline.store.dropFlaky(red);
    if (red.length > 0) return 'red';
    if ([...names].every((name) => known.has(name))) return 'steady';
  }
  for (const name of names) if (!known.has(name)) baseline.steady.add(name);
  return 'steady';
}
