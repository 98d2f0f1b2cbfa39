import { failingTests, type GateResult, hasPassed, type TestResult } from '#core';
import { numbered } from './layer-verdict.js';

/**
 * Compares a failed gate with its result on an earlier commit. It is `red-before` only if each of its failures is old.
 * `changed` holds the paths that differ between the two commits.
 */
export function withOldFailures(
  now: GateResult,
  before: GateResult | undefined,
  changed: ReadonlySet<string>,
): GateResult {
  if (!before || hasPassed(before)) return now;
  if (failingTests(now).length === 0) {
    const hasStoppedTests = before.tests?.some(hasPassed) && !now.tests?.some(hasPassed);
    return hasStoppedTests ? now : { ...now, status: 'red-before' };
  }
  const tests = markOld(now.tests ?? [], before.tests, changed);
  return { ...now, tests, status: failingTests({ tests }).length > 0 ? 'failed' : 'red-before' };
}

/** Excuses the failing tests that did not pass before either. A new test is never among them. */
export function markOld(
  now: TestResult[],
  before: TestResult[] | undefined,
  changed: ReadonlySet<string>,
): TestResult[] {
  const failed = (before ?? []).filter(({ status }) => status === 'failed');
  const failedBefore = new Set(numbered(failed).map(([key]) => key));
  const files = new Set(now.map(({ file }) => file));
  const moved = new Set(failed.flatMap(({ file, name }) => (name !== '' && !files.has(file) ? name : [])));
  const ran = new Set(before?.flatMap(({ file, name }) => (name === '' ? [] : file)));
  const unloaded = new Set(failed.flatMap(({ file, name }) => (name === '' && !ran.has(file) ? file : [])));
  const couldNotRun = (file: string): boolean => (!before || unloaded.has(file)) && !changed.has(file);
  const old = new Set(
    numbered(failingTests({ tests: now })).flatMap(([key, test]) =>
      failedBefore.has(key) || moved.has(test.name) || couldNotRun(test.file) ? test : [],
    ),
  );
  return now.map((test) => (old.has(test) ? { ...test, excuse: 'red-before' } : test));
}
