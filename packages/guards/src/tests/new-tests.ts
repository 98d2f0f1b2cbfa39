import type { Comparison } from '../comparison.js';
import { weakening, type Finding } from '../finding.js';
import { isJavaScript } from '../paths.js';
import { editsOf } from '../product/files.js';
import { whyHollow } from '../python/hollow.js';
import { fingerprintOf, statementsOf } from '../python/statements.js';
import { pythonTestsIn } from '../python/tests.js';
import type { Assertion, Case } from '../syntax/index.js';
import { matchesIn, readCode } from '../text/code.js';
import { suiteOf } from './compare.js';
import { isTestFile } from './names.js';

interface Test {
  path: string;
  title: string;
  line: number;
  /** The same for a test that only changed its title. */
  body: string;
  /** Why it proves nothing. */
  flaw?: string;
}

// Go, Rust, Java, Kotlin and C#.
const emptyTest =
  /(?:\bfunc (?=Test)|#\[(?:\w+::)?test\]\s*(?:async )?fn |(?:@Test|\[(?:Fact|Test|TestMethod)\])\s+(?:\w+ ){1,3})\w+\([^()\n]*\)\s*\{\s*\}/g;

/** Finds the new tests that are empty, are skipped or cannot fail. What became of the old ones is compared elsewhere. */
export async function findHollowTests(comparison: Comparison): Promise<Finding[]> {
  const edits = await editsOf(comparison, isTestFile);
  const testsOn = async (side: 'before' | 'after'): Promise<Test[]> =>
    (await Promise.all(edits.map((edit) => testsIn(comparison, side, edit.path, edit[side])))).flat();
  const hollow = (await testsOn('after')).filter(({ flaw }) => flaw);
  if (hollow.length === 0) return [];
  const old = await testsOn('before');
  const known = new Set(
    old.flatMap(({ path, title, body, flaw }) => [`${path} ${title}`, ...(flaw ? [title, body] : [])]),
  );
  return hollow
    .filter(
      ({ path, title, body }) => !known.has(`${path} ${title}`) && !known.has(title) && !(body && known.has(body)),
    )
    .map(({ path, title, line, flaw }) =>
      weakening(path, `adds the test ${JSON.stringify(title)}, which ${flaw} (line ${line})`),
    );
}

async function testsIn(comparison: Comparison, side: 'before' | 'after', path: string, text: string): Promise<Test[]> {
  if (text === '') return [];
  if (isJavaScript(path)) {
    const { cases } = await suiteOf(comparison, comparison[side], { path, text });
    return cases
      .filter(({ kind }) => kind === 'test')
      .map((test) => ({ ...test, body: test.assertions.map(({ written }) => written).join(), flaw: flawOf(test) }));
  }
  if (path.endsWith('.py')) {
    return pythonTestsIn(statementsOf(text)).map((test) => {
      const { line, body } = test.definition;
      return { path, title: test.title, line, body: body.length > 1 ? fingerprintOf(body) : '', flaw: whyHollow(test) };
    });
  }
  return matchesIn((await readCode(path, text)).code, emptyTest).map(({ text: test, line }) => ({
    path,
    title: /\w+(?=\()/.exec(test)?.[0] ?? '',
    line,
    body: '',
    flaw: 'is empty',
  }));
}

/** A test without assertions can still fail, as long as it runs something that may throw. */
function flawOf(test: Case): string | undefined {
  const { isPlanned, skip, isEmpty, mayThrow, assertions } = test;
  if (isPlanned) return undefined;
  if (skip === 2) return 'is skipped';
  if (assertions.length > 0) return assertions.some((one) => canFail(one, test)) ? undefined : 'cannot fail';
  return mayThrow ? undefined : isEmpty ? 'is empty' : 'cannot fail';
}

// Two calls or reads that are written alike are compared in earnest only where their sameness is the point.
const isAboutSameness =
  /same|identi|determin|stable|consisten|idempot|cach|memo|singleton|reus|shar|twice|differ|uniq|fresh|new (?:instance|object|array|copy|id|value|ref)/i;

function canFail({ fault, calls, written, strength, literals }: Assertion, { title, namesTypes }: Case): boolean {
  if (fault !== 'trivial') return fault === undefined;
  if (calls !== '' || /^[\w$]+[.[]/.test(written)) return isAboutSameness.test(title);
  const { inputs = [], answers = [] } = literals?.() ?? {};
  // `expect(true).toBe(false)` marks a place that must not be reached.
  return namesTypes || (strength === 3 ? inputs.join() !== answers.join() : inputs.join() === 'false');
}
