/** One test, as its runner reported it. */
export interface TestResult {
  /** From the workspace root. Empty where the runner names none. */
  file: string;
  /** The titles of its suites and its own, joined by ` > `. Empty for a failure of the file itself, such as one to load. */
  name: string;
  /** A `flaky` test has failed, and then passed on the same files. */
  status: 'passed' | 'flaky' | 'failed' | 'skipped';
  /** Of a failure: the start of its message. */
  message?: string;
}

/** A test's full name, by which prompts, reports and `quarantine` know it. */
export function testName({ file, name }: Pick<TestResult, 'file' | 'name'>): string {
  return [file, name].filter(Boolean).join(' > ');
}

export function hasPassed({ status }: { status: string }): boolean {
  return status === 'passed' || status === 'flaky';
}
