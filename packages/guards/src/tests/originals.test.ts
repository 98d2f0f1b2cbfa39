import { describe, expect, it } from 'vitest';
import { compareEdits, type Edits } from '../attempt.test-support.js';

const test = `import { total } from './cart.js';\nimport { cart } from '../test/helpers.js';\n\nit('adds tax', () => {\n  expect(total(cart)).toBe(110);\n});\n`;
const extra = `it('rounds', () => { expect(total(1)).toBe(1.1); });\n`;
const workspace = {
  'package.json': '{}',
  'app/project.json': '{}',
  'app/src/cart.ts': 'export const total = 1;',
  'app/src/cart.test.ts': test,
  'app/src/__snapshots__/cart.test.ts.snap': 'exports[`a 1`] = `1`;\n',
  'app/test/helpers.ts': 'export const cart = 100;',
  'app/test/fixtures/cart.json': '{ "sum": 110 }',
  'libs/test-utils/package.json': '{}',
  'libs/test-utils/render.ts': '',
  'libs/untested/project.json': '{}',
  'libs/untested/src/index.ts': '',
};
const path = 'app/src/cart.test.ts';

describe('no rerun is needed', () => {
  it.each<[string, Edits]>([
    [
      'tests are added with their helpers, fixtures and snapshots',
      {
        'app/src/b.test.ts': extra,
        'app/test/db.ts': '',
        'app/test/fixtures/b.json': '{}',
        'app/src/__snapshots__/b.test.ts.snap': '',
      },
    ],
    [
      'a test is reformatted',
      {
        [path]: `// Tax.\r\n${test.replaceAll("'", '"').replaceAll(';', '').replaceAll('\n', '\r\n').replace('110', '110,')}`,
      },
    ],
    [
      'a test moves and its imports follow',
      {
        [path]: { to: 'app/test/cart.test.ts', text: test.replace('./cart', '../src/cart').replace('../test/', './') },
      },
    ],
    [
      'git sees that move as a deletion and an addition',
      { [path]: null, 'app/test/cart.test.ts': test.replace('./cart', '../src/cart').replace('../test/', './') },
    ],
    [
      'an import follows a source file',
      { 'app/src/cart.ts': { to: 'app/src/cart/index.ts' }, [path]: test.replace('./cart.js', './cart/index.js') },
    ],
    ['a library that is named like a test folder changes', { 'libs/test-utils/render.ts': 'export const a = 1;' }],
    [
      'a new project has tests, mocks and configuration',
      {
        'libs/new/project.json': '{}',
        'libs/new/vitest.config.ts': 'export default { test: { passWithNoTests: true } };',
        'libs/new/src/test-setup.ts': '',
        'libs/new/src/a.test.ts': extra,
      },
    ],
    [
      'a project gets its first tests and their configuration',
      {
        'libs/untested/vitest.config.ts': 'export default {};',
        'libs/untested/src/test-setup.ts': '',
        'libs/untested/src/a.test.ts': extra,
      },
    ],
  ])('when %s', async (_, edits) => {
    expect(await compareEdits(workspace, edits)).toMatchObject({ weakenings: [], originals: [] });
  });
});

describe('a rerun has the old tests alone', () => {
  it.each<[string, Edits]>([
    ['an expected value changes', { [path]: test.replace('110', '120') }],
    ['a case goes before an old one', { [path]: extra + test, 'app/src/b.test.ts': extra }],
    ['a test moves and grows', { [path]: { to: 'app/src/total.test.ts', text: test + extra } }],
    ['a test gains a directive', { [path]: `// @ts-nocheck\n${test}` }],
    ['a fixture changes', { 'app/test/fixtures/cart.json': '{ "sum": 120 }' }],
    ['a snapshot changes', { 'app/src/__snapshots__/cart.test.ts.snap': 'exports[`a 1`] = `2`;\n' }],
    [
      'a helper grows for a new test',
      { 'app/test/helpers.ts': 'export const cart = 100, big = 9;', 'app/src/b.test.ts': extra },
    ],
    [
      'a helper moves while another protected file changes',
      {
        'app/test/helpers.ts': { to: 'app/test/support.ts' },
        [path]: test.replace('helpers', 'support'),
        'app/test/fixtures/cart.json': '{}',
      },
    ],
    ['a mock appears', { 'app/src/__mocks__/cart.ts': '' }],
    ['a conftest.py appears', { 'app/conftest.py': '' }],
    [
      'a runner configuration appears',
      { 'app/vitest.config.ts': `export default { test: { setupFiles: ['./stub.ts'] } };` },
    ],
  ])('when %s', async (_, edits) => {
    const { report, rerun } = await compareEdits(workspace, edits);
    expect(report).toBe('');
    expect(rerun).toEqual(workspace);
  });
});

describe('a rerun', () => {
  it('points an old test at the source that moved', async () => {
    const followed = test.replace('./cart.js', './pricing/total.js');
    const { originals } = await compareEdits(workspace, {
      'app/src/cart.ts': { to: 'app/src/pricing/total.ts' },
      [path]: followed + extra,
    });
    expect(originals).toEqual([{ path, restore: 'text', text: followed }]);
  });

  it('does not follow an import to a stand-in', async () => {
    const { originals } = await compareEdits(workspace, {
      'app/src/fake.ts': '',
      [path]: test.replace('./cart.js', './fake.js'),
    });
    expect(originals).toEqual([{ path, restore: 'file' }]);
  });

  it('keeps the tests of a new project', async () => {
    const { originals } = await compareEdits(workspace, {
      [path]: extra + test,
      'libs/new/package.json': '{}',
      'libs/new/a.test.ts': extra,
    });
    expect(originals).toEqual([{ path, restore: 'file' }]);
  });

  it('has the old text of a test that went to another project with its source', async () => {
    const old = `import { total } from './cart.js';\n${extra}`;
    const { originals } = await compareEdits(
      { ...workspace, [path]: old },
      {
        'libs/cart/project.json': '{}',
        'app/src/cart.ts': { to: 'libs/cart/cart.ts' },
        [path]: { to: 'libs/cart/cart.test.ts', text: old.replace('1.1', '2') },
      },
    );
    expect(originals).toEqual([{ path: 'libs/cart/cart.test.ts', restore: 'text', text: old }]);
  });
});

it('reruns a test whose change may lie in a byte that is not valid UTF-8', async () => {
  const text = test.replace('tax', 'caf\uFFFD');
  const { originals } = await compareEdits({ ...workspace, [path]: text }, { [path]: `${text}\n` });
  expect(originals).toEqual([{ path, restore: 'file' }]);
});
