import { expect, test } from 'vitest';
import { startComparison } from '#guards';
import { findNewTests } from './new-tests.js';

/** The titles of what an edit adds, or why it adds nothing. */
async function added(path, before, after) {
  const snapshot = (text) => ({
    paths: async () => (text ? [path] : []),
    read: async (wanted) => (wanted === path && text) || undefined,
  });
  const { tests, passedOver } = await findNewTests(
    startComparison({
      changes: [{ before: before ? path : undefined, after: path }],
      before: snapshot(before),
      after: snapshot(after),
      gates: { targets: [], commands: [], configFiles: [] },
    }),
  );
  return tests[0]?.titles ?? passedOver.join();
}

const [unchanged, skipped, hollow] = ['no new test case', 'skipped', 'no assertion'].map((words) =>
  expect.stringContaining(words),
);
const js = "import { sum } from './a';\nit('sums', () => { expect(sum(1, 2)).toBe(3); });\n";
const table = "it.each`\n a | b\n ${1} | ${2}\n`('doubles', ({ a, b }) => { expect(twice(a)).toBe(b); });";
const py = 'from a import total\n\ndef test_sum():\n    assert total(1, 2) == 3\n';
const go =
  'func TestSum(t *testing.T) {\n\tfor _, c := range []struct{ a, b int }{\n\t\t{1, 2},\n\t} {\n\t\tif twice(c.a) != c.b {\n\t\t\tt.Error("no")\n\t\t}\n\t}\n}\n';
const java = 'class ATest {\n  @Test\n  void sums() {\n    assertEquals(3, sum(1, 2));\n  }\n}\n';

test.each([
  ['a case', js, `${js}it('zero', () => { expect(sum(0, 0)).toBe(0); });`, ['zero']],
  ['an assertion', js, js.replace('3);', '3); expect(sum(2, 2)).toBe(4);'), ['sums']],
  ['another expected value', js, js.replace('3', '4'), ['sums']],
  [
    'the same claim after another set-up',
    js,
    `${js}it('later', () => { reset(); expect(sum(1, 2)).toBe(3); });`,
    ['later'],
  ],
  ['a test that is no longer skipped', js.replace('it(', 'it.skip('), js, ['sums']],
  ['a row of a table', table, table.replace('\n`(', '\n ${2} | ${4}\n`('), []],
  ['a script that asserts', '', "import assert from 'node:assert';\nassert.equal(sum(1, 2), 3);", ['']],
  ['a call that must throw', '', "import { f } from './f';\nit('x', () => { expect(f).toThrow(); });", ['x']],
  ['a comment and new layout', js, `// new\n${js.replaceAll("'", '"')}\n\n`, unchanged],
  ['a new title', js, js.replace('sums', 'adds tax'), unchanged],
  ['an import', js, `import './tax';\n${js}`, unchanged],
  ['a skipped case', js, `${js}it.skip('x', () => { expect(sum(0, 0)).toBe(0); });`, skipped],
  ['a skipped group', '', `describe.skip('x', () => { it('x', () => { expect(f()).toBe(0); }); });`, skipped],
  ['only an import', '', "import './tax';", hollow],
  ['a case that only imports', js, `${js}it('loads', async () => { await import('./tax'); });`, hollow],
  ['a claim about constants', js, `${js}it('x', () => { expect(true).toBe(true); });`, hollow],
  [
    'a claim that it exists',
    '',
    "import { tax } from './tax';\nit('x', () => { expect(tax).toBeDefined(); });",
    hollow,
  ],
  [
    'a claim about its type',
    '',
    "import * as m from './m';\nit('x', () => { expect(typeof m.tax).toBe('function'); });",
    hollow,
  ],
])('in JavaScript, %s', async (_, before, after, expected) => {
  expect(await added('src/a.test.ts', before, after)).toEqual(expected);
});

test.each([
  ['test_a.py', 'a case', py, `${py}\ndef test_tax():\n    assert tax(10) == 12\n`, ['test_tax']],
  ['test_a.py', 'another expected value', py, py.replace('3', '4'), []],
  ['test_a.py', 'comments', py, `# new\n${py.replace('3', '3  # three')}`, unchanged],
  ['test_a.py', 'an import', py, `import tax\n${py}`, unchanged],
  ['test_a.py', 'a skipped case', py, `${py}@pytest.mark.skip\ndef test_x():\n    assert tax(1) == 2\n`, skipped],
  ['test_a.py', 'a case that only imports', py, `${py}def test_x():\n    import tax\n    assert True\n`, hollow],
  ['test_a.py', 'a file that only imports', '', 'import tax\ndef test_x():\n    pass\n', hollow],
  ['a_test.go', 'a row of a table', go, go.replace('{1, 2},', '{1, 2},\n\t\t{2, 4},'), []],
  ['ATest.java', 'a file', '', java, ['sums']],
  ['ATest.java', 'a disabled case', '', java.replace('@Test', '@Disabled\n  @Test'), skipped],
  ['tests/tax.rs', 'a file', '', '#[test]\nfn taxes() {\n    assert_eq!(tax(10), 12);\n}\n', ['taxes']],
  ['src/lib.rs', 'a test in the source', '', '#[test]\nfn taxes() {}\n', expect.stringContaining('beside the code')],
  ['src/a.ts', 'a test in the source', '', 'if (import.meta.vitest) {}', expect.stringContaining('beside the code')],
])('in %s, %s', async (path, _, before, after, expected) => {
  expect(await added(path, before, after)).toEqual(expected);
});
