import { type GateResult, hasPassed, oneLine, testName, type TestResult } from '#core';

export type Citation =
  | { kind: 'confirmed'; names: string[] }
  /** It ran and failed, or was skipped. */
  | { kind: 'not-passed'; name: string }
  | { kind: 'unknown' };

// How runners and models part a file, its suites and a test.
const separator = /\s+[>›»]\s+|::|:\s+/;

export function testsIn(gates: GateResult[]): TestResult[] {
  return gates.flatMap(({ tests = [] }) => tests);
}

/** The full names of the tests that some gate has seen pass, and none has seen fail. */
export function passedTests(tests: TestResult[]): Set<string> {
  const failed = new Set(tests.filter(({ status }) => status === 'failed').map(testName));
  const passed = tests.filter((test) => test.name !== '' && hasPassed(test)).map(testName);
  return new Set(passed.filter((name) => !failed.has(name)));
}

/**
 * Finds the tests that a reviewer means, since to refuse a name costs a whole review. The closest reading that fits any
 * test counts, and of several files the changed ones do.
 */
export function confirmCitation(cited: string, tests: TestResult[], changedPaths: string[]): Citation {
  const text = oneLine(cited).replace(/^[`'"]+(.*?)[`'"]+$/, '$1');
  for (const fits of readingsOf(text)) {
    const all = tests.filter(fits);
    if (all.length === 0) continue;
    const changed = all.filter(({ file }) => changedPaths.includes(file));
    const meant = changed.length > 0 ? changed : all;
    const passed = passedTests(meant);
    const names = [...new Set(meant.map(testName))];
    const name = names.find((one) => !passed.has(one));
    return name === undefined ? { kind: 'confirmed', names } : { kind: 'not-passed', name };
  }
  return { kind: 'unknown' };
}

function readingsOf(text: string): ((test: TestResult) => boolean)[] {
  const [first = '', ...others] = text.split(separator);
  const path = first.replace(/^\.\/|:\d+(:\d+)?$/g, '');
  const [whole, rest] = [wordsOf(text), wordsOf(others.join(' '))];
  const isInFile = ({ file }: TestResult): boolean => `/${file}`.endsWith(`/${path}`);
  const byTitles =
    (spellingsOf: (titles: string[]) => string[][]) =>
    (test: TestResult): boolean => {
      const wanted = isInFile(test) ? rest : whole;
      return wanted !== '' && spellingsOf(test.name.split(' > ')).some((some) => wordsOf(some.join(' ')) === wanted);
    };
  return [
    (test) => oneLine(testName(test)) === text,
    (test) => oneLine(test.name) === text || (isInFile(test) && oneLine(test.name) === others.join(' > ')),
    // Without some of its suites.
    byTitles((titles) => titles.map((_, index) => titles.slice(index))),
    // All cases of a table, or of a suite.
    byTitles((titles) => titles.map((_, index) => titles.slice(index).map((title) => title.replace(/\[.*\]$/, '')))),
    byTitles((titles) => titles.map((_, index) => titles.slice(0, index))),
    (test) => isInFile(test) && rest === '' && test.status !== 'skipped',
  ];
}

function wordsOf(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}
