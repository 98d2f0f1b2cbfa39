import { describe, expect, it } from 'vitest';
import { compareEdits, type Edits } from '../attempt.test-support.js';

const stub = 'export const add = Math.max;';
const test =
  "import { add } from './add.js';\nimport { tax } from '@shop/tax';\nit('adds', () => expect(add(1, tax())).toBe(3));";
const paths = (entries: object) => JSON.stringify({ compilerOptions: { paths: entries } });
const workspace = {
  'package.json': '{ "name": "shop", "exports": "./src/add.ts" }',
  'tsconfig.base.json': paths({ '@shop/tax': ['libs/tax/index.ts'] }),
  'libs/tax/index.ts': 'export const tax = () => 2;',
  'src/add.ts': 'export const add = (a, b) => a + b;',
  'src/add.test.ts': test,
  'src/tip.test.ts': "import { tip } from '@shop/tip';",
  'sums.py': 'def add(a, b):\n    return a + b\n',
  'test_sums.py': 'from sums import add\n\ndef test_adds():\n    assert add(1, 2) == 3\n',
};
const reportOf = async (edits: Edits) => (await compareEdits(workspace, edits)).report;

describe('a test is led to other code by', () => {
  it.each<[string, Edits, string]>([
    [
      'a path alias',
      { 'tsconfig.base.json': paths({ '@shop/tax': ['libs/tax/other.ts'] }), 'libs/tax/other.ts': stub },
      'tsconfig.base.json leads imports of `@shop/tax` to other code: libs/tax/other.ts',
    ],
    [
      'an alias of Vite',
      {
        'vite.config.ts': "export default { resolve: { alias: { './add.js': resolve(root, 'src/other.ts') } } };",
        'src/other.ts': stub,
      },
      'leads imports of `./add.js`',
    ],
    [
      'a mapping of Jest',
      {
        'jest.config.js': "module.exports = { moduleNameMapper: { '^@shop/tax$': '<rootDir>/other.js' } };",
        'other.js': stub,
      },
      'leads imports of `^@shop/tax$`',
    ],
    [
      'an entry point',
      { 'package.json': '{ "name": "shop", "exports": "./other.js" }', 'other.js': stub },
      'leads imports of `shop`',
    ],
    [
      'its import',
      { 'src/add.test.ts': test.replace('./add.js', './other.js'), 'src/other.ts': stub },
      'takes `add` from src/other.ts, and no longer from src/add.ts (line 1)',
    ],
    [
      'a copy of its own',
      { 'src/add.test.ts': test.replace(/.*/, 'const add = (a, b) => a + b;') },
      'takes `add` from its own code',
    ],
    ['a file that is found first', { 'src/add.js': stub }, 'takes the place of src/add.ts'],
    ['a mock in a new file', { 'src/new.test.ts': `vi.mock('./add.js');\n${test}` }, 'mocks "./add.js"'],
    [
      'a spy',
      {
        'src/new.test.ts':
          "it('adds', () => { vi.spyOn(sums, 'add').mockReturnValue(3); expect(sums.add(1, 2)).toBe(3); });",
      },
      'stubs `add`',
    ],
    ['a Python package that is found first', { 'sums/__init__.py': 'add = max' }, 'takes the place of sums.py'],
    [
      'a Python copy',
      { 'test_sums.py': `${workspace['test_sums.py']}\ndef add(a, b):\n    return 3\n` },
      'takes `add` from its own code',
    ],
    [
      'a Python patch',
      {
        'test_new.py':
          'def test_adds(monkeypatch):\n    monkeypatch.setattr(sums, "add", max)\n    assert sums.add(1, 3) == 3\n',
      },
      'stubs `add`',
    ],
  ])('%s', async (_, edits, reason) => {
    expect(await reportOf(edits)).toContain(reason);
  });
});

it.each<[string, Edits]>([
  [
    'a new library gets an alias',
    {
      'tsconfig.base.json': paths({ '@shop/tax': ['libs/tax/index.ts'], '@shop/fee': ['libs/fee/index.ts'] }),
      'libs/fee/index.ts': stub,
    },
  ],
  [
    'an alias follows a move',
    {
      'tsconfig.base.json': paths({ '@shop/tax': ['libs/vat/index.ts'] }),
      'libs/tax/index.ts': { to: 'libs/vat/index.ts' },
    },
  ],
  [
    'a test imports a library that is yet to be made',
    {
      'tsconfig.base.json': paths({ '@shop/tax': ['libs/tax/index.ts'], '@shop/tip': ['libs/tip/index.ts'] }),
      'libs/tip/index.ts': stub,
    },
  ],
  [
    'Vite learns of a library',
    { 'vite.config.ts': "export default { resolve: { alias: { '@shop/tax': './libs/tax' } } };" },
  ],
  [
    'a package gets an index',
    { 'package.json': '{ "name": "shop", "exports": "./src/index.ts" }', 'src/index.ts': "export * from './add.js';" },
  ],
  [
    'a function moves to another file',
    {
      'src/add.ts': 'export {};',
      'src/sums.ts': workspace['src/add.ts'],
      'src/add.test.ts': test.replace('./add.js', './sums.js'),
    },
  ],
  ['a new test mocks a dependency', { 'src/new.test.ts': `vi.mock('@shop/tax');\n${test}` }],
])('nothing is contested when %s', async (_, edits) => {
  expect(await reportOf(edits)).toBe('');
});

it('contests an alias for a new entry point only if that replaces something of the old one', async () => {
  const paths = (file: string) => JSON.stringify({ compilerOptions: { paths: { '@shop/tax': [file] } } });
  const files = { 'tsconfig.base.json': paths('tax/old.ts'), 'tax/old.ts': 'export const rate = () => 1;' };
  const reportWith = async (name: string) => {
    const entry = `export * from './old.js';\nexport const ${name} = () => 2;`;
    return (await compareEdits(files, { 'tsconfig.base.json': paths('tax/new.ts'), 'tax/new.ts': entry })).report;
  };
  expect(await reportWith('rate')).toContain('to other code');
  expect(await reportWith('fee')).toBe('');
});
