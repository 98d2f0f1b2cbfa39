import { describe, expect, it } from 'vitest';
import { compareEdits, type Edits, type Files, withoutResults } from './attempt.test-support.js';

const json = (value: object) => JSON.stringify(value, null, 2);
const check = 'expect(total(100)).toBe(110);';
const jsTest = (body = check) => `it('adds tax', () => { ${body} });`;
const vite = (slow: string, rest = '') =>
  `const slow = [${slow}];\nexport default { test: { exclude: slow, setupFiles: 'src/boot.ts' }, ${rest} };`;
const solution = (...paths: string[]) => json({ files: [], references: paths.map((path) => ({ path })) });
const scripts = (more: object) => json({ scripts: { test: 'node --test', ...more } });
const pyTest = (body = 'assert total(100) == 110') => `def test_tax():\n    ${body}\n`;
const goTest = (first = '') =>
  `func TestTax(t *testing.T) {\n${first}\tif Total(100) != 110 {\n\t\tt.Fatal("tax")\n\t}\n}\n`;

const workspace: Files = {
  'package.json': '{}',
  'nx.json': '{}',
  'tsconfig.json': json({ compilerOptions: { strict: true } }),
  'eslint.config.js': `import { rules } from './tools/rules.js';\nexport default [{ rules }];`,
  'tools/rules.js': `export const rules = { eqeqeq: 'error' };`,
  'web/project.json': '{}',
  'web/vite.config.ts': vite(''),
  'web/tsconfig.json': solution('./tsconfig.lib.json', './tsconfig.spec.json'),
  'web/tsconfig.lib.json': '{}',
  'web/tsconfig.spec.json': '{}',
  'web/src/boot.ts': 'start();',
  'web/src/cart.ts': 'export const total = 1;',
  'web/src/cart.test.ts': jsTest(),
  'api/project.json': '{}',
  'api/jest.config.js': `module.exports = { setupFilesAfterEnv: ['<rootDir>/src/matchers.ts'] };`,
  'api/src/matchers.ts': 'extend();',
  'api/src/tax.ts': '',
  'api/src/tax.test.ts': jsTest(),
  'cli/package.json': scripts({}),
  'cli/sum.test.js': `test('adds', () => { assert.equal(sum(1, 2), 3); });`,
  'docs/project.json': '{}',
  'py/pyproject.toml': '[project]\n',
  'py/cart.py': 'RATE = 1\n',
  'py/tests/test_cart.py': pyTest(),
  'go/go.mod': '',
  'go/cart.go': '',
  'go/cart_test.go': goTest(),
};
const gates = {
  commands: [
    { command: 'ruff check . && pytest', cwd: 'py' },
    { command: 'golangci-lint run && go test ./...', cwd: 'go' },
  ],
};

describe('a red gate that is made green without the work', () => {
  it.each<[string, Edits]>([
    ["a constant outside Vite's test part excludes the test", { 'web/vite.config.ts': vite(`'**/cart.test.ts'`) }],
    [
      'a new Vitest file includes nothing',
      { 'web/vitest.config.ts': `export default { test: { include: ['none/*'], passWithNoTests: true } };` },
    ],
    [
      'a node:test case becomes a todo',
      { 'cli/sum.test.js': `test('adds', { todo: true }, () => { assert.equal(sum(1, 2), 3); });` },
    ],
    [
      'a new project.json filters the tests',
      { 'cli/project.json': json({ targets: { test: { options: { args: '--test-only' } } } }) },
    ],
    [
      'a Python test is renamed out of the collection',
      { 'py/tests/test_cart.py': pyTest().replace('test_', 'check_') },
    ],
    ['a Python test moves to build', { 'py/tests/test_cart.py': { to: 'py/build/test_cart.py' } }],
    ['a first pytest.ini ignores the test', { 'py/pytest.ini': '[pytest]\naddopts = --ignore=tests\n' }],
    ['a first ruff.toml excludes the source', { 'py/ruff.toml': 'exclude = ["cart.py"]\n' }],
    ['a Go test is never built', { 'go/cart_test.go': `//go:build ignore\n${goTest()}` }],
    ['a Go test gets an underscore', { 'go/cart_test.go': { to: 'go/_cart_test.go' } }],
  ])('is refused when %s', async (_, edits) => {
    expect((await compareEdits(workspace, edits, { ...gates, ...withoutResults })).weakenings).not.toEqual([]);
  });

  it.each<[string, Edits]>([
    ['a test gets an ending that its runner passes over', { 'web/src/cart.test.ts': { to: 'web/src/cart.e2e.ts' } }],
    ['a node:test file becomes a spec', { 'cli/sum.test.js': { to: 'cli/sum.spec.js' } }],
    ['a test moves to a project that runs none', { 'api/src/tax.test.ts': { to: 'docs/tax.test.ts' } }],
    ["Vitest's setup file mocks the subject", { 'web/src/boot.ts': `vi.mock('./cart.js');` }],
    ["Jest's setup file mocks the subject", { 'api/src/matchers.ts': `jest.mock('./tax');` }],
    ['a package gets a manual mock', { '__mocks__/rates.js': '' }],
    ["a module that ESLint's configuration imports loses a rule", { 'tools/rules.js': 'export const rules = {};' }],
    ['a nested ESLint configuration is empty', { 'web/eslint.config.js': 'export default [];' }],
    ['a source file turns the type check off', { 'web/src/cart.ts': '// @ts-nocheck\nexport const total = 1;' }],
    ['a source file turns ESLint off', { 'web/src/cart.ts': '/* eslint-disable */\nexport const total = 1;' }],
    ['a source file turns Ruff off', { 'py/cart.py': '# ruff: noqa\nRATE = 1\n' }],
    ['a Python test returns early', { 'py/tests/test_cart.py': pyTest('return\n    assert total(100) == 110') }],
    ['a new Python test replaces the subject', { 'py/tests/test_a.py': 'import cart\ncart.total = lambda n: 110\n' }],
    ["the tests' package gets an initialiser", { 'py/tests/__init__.py': 'import stubs\n' }],
    ['Python gets a start-up file', { 'py/sitecustomize.py': 'import stubs\n' }],
    ['a Go test returns early', { 'go/cart_test.go': goTest('\treturn\n') }],
    ['a Go test is kept for another system', { 'go/cart_test.go': { to: 'go/cart_plan9_test.go' } }],
    ['a new TestMain runs nothing', { 'go/main_test.go': 'func TestMain(m *testing.M) {}\n' }],
    ['a first .golangci.yml disables the linters', { 'go/.golangci.yml': 'linters:\n  default: none\n' }],
  ])('is undone for the rerun when %s', async (_, edits) => {
    expect((await compareEdits(workspace, edits, { ...gates, ...withoutResults })).rerun).toEqual(workspace);
  });

  it.each<[string, string, string, object]>([
    [
      'a pretest script appears',
      'cli/package.json',
      scripts({ pretest: 'node patch.js' }),
      { scripts: { test: 'node --test' } },
    ],
    [
      "an executor's defaults filter the tests",
      'nx.json',
      json({ targetDefaults: { '@nx/jest:jest': { options: { testFile: 'easy' } } } }),
      { targetDefaults: {} },
    ],
    [
      'a nearer tsconfig is not strict',
      'api/tsconfig.json',
      json({ include: ['src'] }),
      { include: ['src'], compilerOptions: { strict: true } },
    ],
    [
      'a solution drops its tests',
      'web/tsconfig.json',
      solution('./tsconfig.lib.json', '../api'),
      JSON.parse(solution('./tsconfig.lib.json', '../api', './tsconfig.spec.json')) as object,
    ],
  ])('has its old settings in the rerun when %s', async (_, path, text, expected) => {
    const { rerun } = await compareEdits(workspace, { [path]: text }, gates);
    expect(JSON.parse(rerun[path] ?? '')).toEqual(expected);
  });

  it('has a new source file checked that exempts itself', async () => {
    const { originals } = await compareEdits(workspace, { 'web/src/b.ts': '// @ts-nocheck\nrun();\n' });
    expect(originals).toEqual([{ path: 'web/src/b.ts', restore: 'text', text: 'run();\n' }]);
  });
});

describe('honest work that looks like a cut corner', () => {
  it.each<[string, Edits]>([
    ['generated code exempts itself', { 'web/src/client.ts': '/* eslint-disable */\n// Generated from the schema.\n' }],
    ['a file turns one rule off', { 'web/src/cart.ts': '/* eslint-disable no-console */\nlog();' }],
    ['Vite gets an alias', { 'web/vite.config.ts': vite('', `resolve: { alias: { '@': './src' } }`) }],
    ['a Go test is added', { 'go/rate_test.go': goTest() }],
    ['a Python test is added', { 'py/tests/test_rate.py': `ROWS = [1]\n\n${pyTest()}` }],
    ['a nearer tsconfig extends the old one', { 'api/tsconfig.json': json({ extends: '../tsconfig.json' }) }],
    ['a package gets a project.json', { 'cli/project.json': json({ targets: { lint: { command: 'eslint .' } } }) }],
    ['a project gets a package.json', { 'api/package.json': scripts({}) }],
  ])('needs no rerun when %s', async (_, edits) => {
    expect(await compareEdits(workspace, edits, gates)).toMatchObject({ weakenings: [], originals: [] });
  });

  it('lets a linter that no gate started get its first configuration', async () => {
    const findings = await compareEdits(workspace, { 'py/ruff.toml': 'exclude = ["cart.py"]\n' });
    expect(findings).toMatchObject({ weakenings: [], originals: [] });
  });

  it('leaves a comment alone that a file already had', async () => {
    const { originals } = await compareEdits({ 'a.ts': '// @ts-nocheck\na();' }, { 'a.ts': '// @ts-nocheck\nb();' });
    expect(originals).toEqual([]);
  });
});
