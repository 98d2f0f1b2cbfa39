import { failingTests, type GateResult, hasPassed, testName, type TestResult } from '#core';

/** One project's result of a layer so far. */
export interface LayerRun {
  result: GateResult;
  /** Failed tests explain an exit code, but neither a time-out nor a word that the output lacks. */
  testsDecide: boolean;
}

/** Marks the tests that `quarantine` names. */
export function withQuarantine(run: LayerRun, quarantine: string[]): LayerRun {
  const entries = new Set(quarantine.map((entry) => entry.trim()));
  const tests = run.result.tests?.map((test): TestResult =>
    [test.name, test.file, testName(test)].some((name) => entries.has(name))
      ? { ...test, excuse: 'quarantined' }
      : test,
  );
  return judgedAnew(run, tests, 'passed');
}

/** Two runs of a layer on the same files, as one. It is flaky only if the second has passed. */
export function afterRerun(first: LayerRun, second: LayerRun): LayerRun {
  const status = hasPassed(second.result) ? 'flaky' : 'failed';
  return { ...second, result: { ...second.result, status, tests: withFlaky(second, first, second) } };
}

/** The same where the second has run only the files that failed, so that its exit code says nothing. */
export function afterPartialRerun(first: LayerRun, second: LayerRun): LayerRun {
  return judgedAnew(first, withFlaky(first, first, second), 'flaky');
}

/** The tests of one run, as flaky where they failed in the first and passed in the second. */
function withFlaky({ result }: LayerRun, first: LayerRun, second: LayerRun): TestResult[] | undefined {
  const [earlier, later] = [new Map(numbered(first.result.tests)), new Map(numbered(second.result.tests))];
  return (
    result.tests &&
    numbered(result.tests).map(([key, test]): TestResult => {
      const [{ status, message } = test, now] = [earlier.get(key), later.get(key)];
      return status === 'failed' && now && hasPassed(now) ? { ...test, status: 'flaky', message } : test;
    })
  );
}

/** A run that failed for its tests gets `status` once none of those failures counts, if some test has passed. */
function judgedAnew(run: LayerRun, tests: TestResult[] | undefined, status: 'passed' | 'flaky'): LayerRun {
  const { result, testsDecide } = run;
  const failedForTests = result.status === 'failed' && testsDecide && failingTests(result).length > 0;
  const isExcused =
    failedForTests && failingTests({ tests }).length === 0 && tests?.some((test) => hasPassed(test) && !test.excuse);
  return { ...run, result: { ...result, tests, ...(isExcused && { status, output: undefined }) } };
}

/** Tests may share a name, and are then told apart by their order. */
export function numbered(tests: TestResult[] = []): [key: string, test: TestResult][] {
  const counts = new Map<string, number>();
  return tests.map((test) => {
    const name = testName(test);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${counts.get(name)} ${name}`, test];
  });
}
