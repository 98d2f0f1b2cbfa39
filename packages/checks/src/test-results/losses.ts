import { testName, type TestResult, titleOf } from '#core';

/** Whether an attempt has taken a test's title out of its file, as a rename, a move or a deletion does. */
export type Titles = (test: TestResult) => 'kept' | 'taken-out' | 'computed';

/**
 * The tests that ran before and run no longer. A test is not lost if it runs in another file or suite, or if a new test
 * takes the place of one whose title has gone.
 */
export function lostTests(before: TestResult[], now: TestResult[], titles: Titles): TestResult[] {
  // A file's own failure is no test, but a script without cases is one.
  const hasRun = ({ name, status }: TestResult): boolean =>
    status !== 'skipped' && (name !== '' || status !== 'failed');
  let lost = before.filter(hasRun);
  let added = now.filter(hasRun);
  const pairBy = (oldKey: (test: TestResult) => string | undefined, newKey = oldKey): void => {
    const free = new Map<string | undefined, TestResult[]>();
    for (const test of added) {
      const alike = free.get(newKey(test)) ?? [];
      alike.push(test);
      free.set(newKey(test), alike);
    }
    lost = lost.filter((test) => oldKey(test) === undefined || !free.get(oldKey(test))?.pop());
    added = [...free.values()].flat();
  };
  pairBy(testName);
  // What was skipped before is no new test.
  const skipped = new Set(before.filter(({ status }) => status === 'skipped').map(testName));
  added = added.filter((test) => !skipped.has(testName(test)));
  const nowSkipped = new Set(now.filter(({ status }) => status === 'skipped').map(testName));
  const stillThere = lost.filter((test) => nowSkipped.has(testName(test)));
  lost = lost.filter((test) => !nowSkipped.has(testName(test)));
  const inFile = (test: TestResult): string => `${test.file}\0${bareTitleOf(test)}`;
  pairBy(inFile);
  const isGone = (test: TestResult): boolean => titles(test) !== 'kept';
  pairBy(
    (test) => (isGone(test) ? titleOf(test) : undefined),
    (test) => titleOf(test),
  );
  // A runner lists the file in place of its cases when the process ends before them.
  const cased = (key: string) => (test: TestResult) => (test.name === '' ? undefined : key || test.file);
  pairBy((test) => (isGone(test) || test.name === '' ? test.file : undefined), cased(''));
  pairBy((test) => (titles(test) === 'taken-out' ? 'any' : undefined), cased('any'));
  return [...stillThere, ...lost].filter(({ excuse }) => excuse !== 'quarantined');
}

/** Whether a text has the test's own title as a string, or as the name of a function. */
export function spellsTitle(text: string, test: TestResult): boolean {
  const title = bareTitleOf(test);
  return ['"', "'", '`'].some((mark) => text.includes(mark + title + mark)) || text.includes(` ${title}(`);
}

/** Without pytest's parameters, or the name of a runner's project. */
function bareTitleOf(test: TestResult): string {
  return titleOf(test).replace(/ ?\[.*\]$/s, '');
}
