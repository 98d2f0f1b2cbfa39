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
  /** Why its result decides nothing. */
  excuse?: 'quarantined' | 'red-before';
}

/** A test's full name, by which prompts, reports and `quarantine` know it. */
export function testName({ file, name }: Pick<TestResult, 'file' | 'name'>): string {
  return [file, name].filter(Boolean).join(' > ');
}

/** A test's own title, without those of its suites. */
export function titleOf({ name }: Pick<TestResult, 'name'>): string {
  return name.split(' > ').at(-1) ?? '';
}

export function hasPassed({ status }: { status: string }): boolean {
  return status === 'passed' || status === 'flaky';
}

/** The failures that count. */
export function failingTests({ tests = [] }: { tests?: TestResult[] }): TestResult[] {
  return tests.filter(({ status, excuse }) => status === 'failed' && !excuse);
}

/** The line of `ralph.config.ts` that takes these tests out of the verdict. */
export function quarantineLine(names: string[]): string {
  return `quarantine: ${JSON.stringify([...new Set(names)].slice(0, 10))}`;
}
