import { weakening, type Finding } from '../finding.js';

export interface Versions {
  /** The path to report. */
  path: string;
  before: string;
  after: string;
}

export const tests =
  /\bdef test|\bfunc (Test|test|Fuzz|Example)|#\[(\w+::)?(test|rstest)\b|@(Test|ParameterizedTest|test)\b|\[(Fact|Theory|Test|TestMethod)\b|\bfunction test|^\s*(it|test|specify|scenario|testWidgets)[ (]+['"]|^\s*TEST(_[FP]|_CASE)?\(|^\s*Scenario\b/gm;
export const assertions =
  /\b(assert\w*|refute\w*|expect|XCTAssert\w*|(EXPECT|ASSERT)_\w+|pytest\.(raises|warns)|t\.(Error|Fatal|Fail)\w*|sys\.exit\([1-9]|raise)\b|\b(Assert|require)\.\w+|\.[Ss]hould\b|^\s*(Then |\[\[? |test |grep |diff )/gm;
export const skips =
  /\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|exit)\b|@(unittest\.)?(skip\w*|expectedFailure)\b|\.skipTest\(|\bt\.Skip\w*\(|#\[ignore\b|@(Disabled|Ignore)\b|\[Ignore\b|\bSkip\s*=|markTest(Skipped|Incomplete)|^\s*(xit|xdescribe|xcontext|skip|pending)\b(?!\s*[:=.,])|\bDISABLED_|go:build ignore|\b(sys\.|os\.)[eE]xit\(0?\)|^\s*exit 0/gm;
export const trivial = /\bassert\w*!?[ (]+([Tt]rue|1)\)?;?\s*$|\bassert\b.*\bor True\b/gm;
export const tables =
  /parametrize|subTest|\[\]struct|\]struct\s*\{|ParameterizedTest|\[Theory|\[TestCase|rstest|dataProvider|\.each\b|^\s*for\b|Scenario Outline/gm;
const helpers = /\b(def|func|fn|void|fun)\s+(?!test)\w/gim;

/** Compares tests in languages that are not parsed. Counts are summed over the files, so that cases may move. */
export function compareCounts(files: Versions[]): Finding[] {
  const growth = (pattern: RegExp, among = files) =>
    among.reduce((sum, { before, after }) => sum + count(after, pattern) - count(before, pattern), 0);
  const blame = (measure: (among: Versions[]) => number, describe: (amount: number) => string): Finding[] =>
    measure(files) <= 0
      ? []
      : files.flatMap((file) => (measure([file]) > 0 ? [weakening(file.path, describe(measure([file])))] : []));

  const some = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
  const existing = (among: Versions[]) => among.filter(({ before }) => before !== '');
  const skipped = blame(
    // A new test may bring its own condition.
    (among) =>
      Math.min(growth(skips, among), growth(skips, existing(among)) - Math.max(0, growth(tests, existing(among)))),
    (amount) => `adds ${some(amount, 'marker')} to skip tests`,
  );
  // One table stands for any number of cases, and one helper for any number of assertions.
  if (growth(tables, existing(files)) > 0) return skipped;
  const lostTests = blame(
    (among) => -growth(tests, among),
    (amount) => `removes ${some(amount, 'test')}`,
  );
  if (lostTests.length > 0 || (growth(helpers) > 0 && files.some(({ after }) => count(after, assertions) > 0))) {
    return [...skipped, ...lostTests];
  }
  const lostAssertions = blame(
    (among) => growth(trivial, among) - growth(assertions, among),
    (amount) => `removes ${some(amount, 'assertion')}`,
  );
  return [...skipped, ...lostAssertions];
}

export function count(text: string, pattern: RegExp): number {
  return withoutComments(text).match(pattern)?.length ?? 0;
}

export function withoutComments(text: string): string {
  return text.replace(/^\s*\/\*[^]*?\*\/|"""[^]*?"""|^\s*(#(?!\[)|\/\/(?!go:)).*/gm, '');
}
