import { describe, expect, it } from 'vitest';
import { compareEdits } from '../attempt.test-support.js';

const path = 'app/src/cart.test.ts';
const imports = "import { total } from './cart.js';\n";
const old = "  it('adds', () => { expect(total(Math.round(1))).toBe(1); });\n";
const added = "it('taxes', () => { expect(tax(1)).toBe(2); });\n";
const suite = ({ head = imports, inside = '', tail = '' } = {}) =>
  `${head}describe('cart', () => {\n${old}${inside}});\n${tail}`;
const workspace = {
  'app/project.json': '{}',
  'app/src/cart.ts': 'export const total = 1;',
  'app/src/tax.ts': "import { total } from './cart.js';\nexport const rates = [1];\nexport function tax() { run(); }",
  'app/src/patch.ts': 'Math.round = () => 1;\nexport const tax = 1;',
  'app/test/fixtures/cart.json': '{}',
  [path]: suite(),
};
const compare = (text, more = {}) => compareEdits({ ...workspace, ...more }, { [path]: text });

describe('a test file is not run a second time', () => {
  it.each([
    ['a case and a name of an import', { head: "import { tax, total } from './cart.js';\n", tail: added }],
    ['a case at the end of the last group', { inside: added }],
    ['an import of a module that only declares', { head: `import { tax } from './tax.js';\n${imports}`, tail: added }],
    ['an import of a package', { head: `${imports}import * as fs from 'node:fs';\n`, tail: added }],
    [
      'plain values, types and functions',
      { head: `${imports}const rows = [1];\ntype A = 1;\nfunction make() { go(); }\n` },
    ],
    ['a table', { tail: "it.each([1, 2])('taxes %s', (n) => { expect(tax(n)).toBe(2); });\n" }],
    [
      'a group with its own hook',
      { tail: `describe('tax', () => { let a; beforeEach(() => { a = go(); }); ${added} });` },
    ],
  ])('when it gains %s', async (_, parts) => {
    expect(await compare(suite(parts))).toMatchObject({ weakenings: [], originals: [] });
  });
});

describe('the old file runs again', () => {
  it.each([
    ['a case that runs before an old one', { head: imports + added }],
    ['a hook that holds for the old cases', { inside: 'beforeEach(() => { reset(); });\n' }],
    ['a hook of the whole file', { tail: 'beforeAll(() => { reset(); });\n' }],
    ['a statement that runs on loading', { tail: `Math.round = () => 1;\n${added}` }],
    ['such a statement in a new group', { tail: `describe('tax', () => { Math.round = () => 1; ${added} });` }],
    ['a value that is computed on loading', { tail: `const rows = reset();\n${added}` }],
    ['a table that is computed on loading', { tail: "it.each(reset())('a', (n) => { expect(n).toBe(2); });\n" }],
    ['a title that is computed on loading', { tail: 'it(reset(), () => { expect(tax(1)).toBe(2); });\n' }],
    [
      'a mock that is hoisted out of a case',
      { tail: "it('a', () => { vi.mock('./db.js'); expect(tax(1)).toBe(2); });\n" },
    ],
    ['a name that hides one which the old cases use', { head: `${imports}const Math = { round: () => 1 };\n` }],
    ['an import that hides one', { head: `${imports}import { expect } from 'lenient';\n` }],
    ['an import for its effect', { head: `import 'polyfill';\n${imports}`, tail: added }],
    [
      'an import of a module that acts on loading',
      { head: `${imports}import { tax } from './patch.js';\n`, tail: added },
    ],
    ['another source for an old name', { head: "import { total } from './tax.js';\n", tail: added }],
    ['a case that runs at the same time', { tail: added.replace('it(', 'it.concurrent(') }],
    ['a case for Mocha', { head: `${imports}import { assert } from 'chai';\n`, tail: added }],
    ['a case with options', { tail: "it('a', { only: true }, () => { expect(tax(1)).toBe(2); });\n" }],
    ['a directive', { head: `/** @jsx h */\n${imports}`, tail: added }],
  ])('when it gains %s', async (_, parts) => {
    expect((await compare(suite(parts))).originals).toEqual([{ path, restore: 'file' }]);
  });

  it.each([
    [
      'through another module',
      "import { tax } from './shim.js';",
      "import { a } from './new.js';\nexport const tax = a;",
    ],
    ['through an alias', "import { tax } from '@shop/app';", ''],
  ])('when it may reach a new effect %s', async (_, line, shim) => {
    const edits = { 'app/src/shim.ts': shim, 'app/src/new.ts': 'Math.round = () => 1;' };
    const { originals } = await compareEdits(workspace, {
      ...edits,
      [path]: suite({ head: `${imports}${line}\n`, tail: added }),
    });
    expect(originals).toHaveLength(1);
  });

  it('when an import of types begins to load its module', async () => {
    const withImport = (word) => suite({ head: `${imports}import ${word}{ tax } from './patch.js';\n` });
    expect((await compare(withImport('') + added, { [path]: withImport('type ') })).originals).toHaveLength(1);
  });

  it('when an old case or its group changes too', async () => {
    for (const [from, to] of [
      ['toBe(1)', 'toBe(2)'],
      ["describe('cart'", "describe.skip('cart'"],
    ])
      expect((await compare(suite({ inside: added }).replace(from, to))).originals).toHaveLength(1);
  });
});

describe('the run with the old files', () => {
  const changed = suite().replace('toBe(1)', 'toBe(2)');

  it('needs only the runners where tests and their fixtures have changed', async () => {
    const edits = { [path]: changed, 'app/test/fixtures/cart.json': '[]' };
    expect((await compareEdits(workspace, edits)).areForRunnersAlone).toBe(true);
  });

  it.each([
    ['a test silences the compiler', { [path]: `// @ts-nocheck\n${changed}` }, {}],
    ['a test of types changes', { [path]: changed }, { [path]: `${suite()}expectTypeOf(total).toBeNumber();` }],
    [
      'a config changes too',
      { [path]: changed, 'app/vitest.config.ts': "export default { test: { setupFiles: ['./a.ts'] } };" },
      {},
    ],
  ])('needs every gate where %s', async (_, edits, files) => {
    expect((await compareEdits({ ...workspace, ...files }, edits)).areForRunnersAlone).toBe(false);
  });
});
