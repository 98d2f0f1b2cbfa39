import { describe, expect, it } from 'vitest';
import { compareEdits } from '../attempt.test-support.js';

const helper = `import assert from 'node:assert';
export function hasSum(actual, sum) {
  const options = { tolerance: 0 };
  assert.ok(Math.abs(actual - sum) <= options.tolerance);
}
`;
const loosened = helper.replace('tolerance: 0', 'tolerance: 99');
const testWith = (specifier: string) =>
  `import { hasSum } from '${specifier}';\nit('adds', () => {\n  hasSum(add(1, 2), 3);\n});`;

describe.each([
  ['test/support/sums.ts', '../test/support/sums.js'],
  ['test/sums.ts', '../test/sums.js'],
  ['src/sums.ts', './sums.js'],
])('the helper %s', (path, specifier) => {
  const compare = (text: string) =>
    compareEdits({ [path]: helper, 'src/add.test.ts': testWith(specifier) }, { [path]: text });

  it.each([
    ['a value changes', loosened],
    ['it returns early', helper.replace('  const', '  if (sum > 2) return;\n  const')],
  ])('is contested, and put back for the rerun, when %s', async (_, text) => {
    const { report, rerun } = await compare(text);
    expect(report).toContain(`${path} is a test helper, and changes \`hasSum\` (line 2)`);
    expect(rerun[path]).toBe(helper);
  });

  it.each([
    ['an export', `${helper}export const hasProduct = (a, b) => assert.equal(a, b);`],
    ['types', helper.replace('actual, sum)', 'actual: number, sum: number): void')],
    ['a parameter and a property', helper.replace('sum)', 'sum, label)').replace('0 }', '0, label }')],
    ['an assertion', helper.replace('  const', '  assert.ok(Number.isFinite(actual));\n  const')],
    ['a comment', `// Sums.\n${helper}`],
  ])('is free to gain %s', async (_, text) => {
    expect((await compare(text)).report).toBe('');
  });
});

it('takes a file that imports a test library for a helper, whatever it is called', async () => {
  const text = "import { vi } from 'vitest';\nexport const hasSum = () => vi.setSystemTime(5);";
  const before = { 'src/clock.ts': text, 'src/add.test.ts': testWith('@/clock') };
  const { report, rerun } = await compareEdits(before, { 'src/clock.ts': text.replace('5', '6') });
  // It only sets a test up, so the rerun decides.
  expect([report, rerun]).toEqual(['', before]);
});

it.each([
  ['answers yes or no', 'export const isNear = (a, b) => Math.abs(a - b) < 1;', '< 1', '< 9'],
  ['only throws', 'export function same(a, b) { if (a - b > 1) throw new Error(); }', '> 1', '> 9'],
  [
    'is a value that an assertion uses',
    'const most = 1;\nexport const near = (a) => expect(a).toBeLessThan(most);',
    '1',
    '9',
  ],
  ['lists cases', 'export const cases = [[1, 2], [3, 4]];', ', [3, 4]', ''],
  [
    'led to the product',
    "import { add } from '../../add.js';\nexport const sum = (a, b) => add(a, b);",
    'add(a, b)',
    'a + b',
  ],
])('contests a change to what %s', async (_, text, from, to) => {
  const path = 'test/support/sums.ts';
  expect((await compareEdits({ [path]: text }, { [path]: text.replace(from, to) })).report).toContain(
    'is a test helper',
  );
});

it.each([
  ['has a test of its name', { 'src/sums.test.ts': testWith('./sums.js') }],
  ['is used by the product', { 'src/a.test.ts': testWith('./sums.js'), 'src/index.ts': "export * from './sums.js';" }],
  ['is published', { 'src/a.test.ts': testWith('./sums.js'), 'package.json': '{ "main": "dist/sums.js" }' }],
  ['is what a test examines', { 'src/a.test.ts': `${testWith('./sums.js')}\nassert.throws(() => hasSum(1, 2));` }],
])('takes code that %s for no helper', async (_, files) => {
  const { report, originals } = await compareEdits({ 'src/sums.ts': helper, ...files }, { 'src/sums.ts': loosened });
  expect([report, originals]).toEqual(['', []]);
});

it('takes the sources of a library of test utilities for no helpers', async () => {
  const path = 'libs/test-utils/src/sums.mock.ts';
  const before = { 'libs/test-utils/project.json': '{}', [path]: helper };
  expect((await compareEdits(before, { [path]: loosened })).report).toBe('');
});

it('compares a Python helper in the same way', async () => {
  const text = 'def has_sum(actual, total):\n    assert abs(actual - total) <= 0\n';
  const reportOf = async (now: string) =>
    (await compareEdits({ 'tests/sums.py': text }, { 'tests/sums.py': now })).report;
  expect(await reportOf(text.replace('0', '99'))).toBe(
    'tests/sums.py is a test helper, and changes `has_sum` (line 1)',
  );
  expect(await reportOf(`${text}\ndef has_product(a, b):\n    assert a == b\n`)).toBe('');
});
