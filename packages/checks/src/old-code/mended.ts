import { failingTests, hasPassed, testName, type TestResult } from '#core';
import { pathsOf } from '#git';
import { type Candidate, type CheckContext, contestIn, gatesIn } from '#loop';

/** The full names of the tests that failed on the tip, and pass now as they were written. */
export function mendedTests(
  { baseline }: CheckContext,
  { evidence, changes }: Candidate,
  before: TestResult[],
): string[] {
  const failed = new Set(failingTests({ tests: before }).map(testName));
  // It may be a fixture that was mended.
  if (failed.size === 0 || contestIn(evidence)?.withOriginals) return [];
  const changed = new Set(pathsOf(changes));
  const passesAnyway = new Set([...before.filter(hasPassed).map(testName), ...baseline.store.flaky()]);
  return gatesIn(evidence)
    .flatMap(({ tests = [] }) => tests)
    .filter((test) => test.status === 'passed' && !test.excuse && !changed.has(test.file))
    .filter((test) => (failed.has(testName(test)) || failed.has(test.file)) && !passesAnyway.has(testName(test)))
    .map(testName);
}
