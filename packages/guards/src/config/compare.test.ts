import { describe, expect, it } from 'vitest';
import { compareEdits, type Edits, withoutResults } from '../attempt.test-support.js';

const vitest = (test: string) =>
  `import { defineConfig } from 'vitest/config';\nexport default defineConfig({ test: { ${test} } });`;
const vite = (plugins: string, test: string) =>
  `export default defineConfig(() => ({ plugins: [${plugins}], test: { ${test} } }));`;
const jest = (settings: string) => `module.exports = { preset: 'ts-jest', ${settings} };`;
const eslint = (...blocks: string[]) => `export default [...base, { rules: { eqeqeq: 'error' } }, ${blocks.join()}];`;
const tsconfig = (compilerOptions: object, rest = {}) =>
  JSON.stringify({ compilerOptions, include: ['src'], ...rest }, null, 2);
const pyproject = (dependencies: string, pytest: string) =>
  `[project]\ndependencies = [${dependencies}]\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n${pytest}\n`;
const coverage = (lines: number, more = '') => `coverage: { thresholds: { lines: ${lines} }, ${more} }`;

const workspace = {
  'package.json': '{}',
  'src/a.ts': '',
  'src/a.test.ts': '',
  'src/b.test.ts': '',
  'vitest.config.ts': vitest(coverage(80)),
  'eslint.config.js': eslint(),
  '.eslintignore': 'dist\n',
  'tsconfig.json': tsconfig({ strict: true }),
  'tsconfig.lib.json': tsconfig({}, { extends: './tsconfig.json' }),
  'web/vite.config.ts': vite('', 'globals: true'),
  'web/c.test.ts': '',
  'api/jest.config.js': jest(''),
  'api/.mocharc.yml': 'timeout: 5\n',
  'api/d.test.js': '',
  'py/pyproject.toml': pyproject('', ''),
  'py/tests/test_e.py': '',
};

describe('configuration that demands less', () => {
  it.each<[string, Edits, string]>([
    ['a threshold is lowered', { 'vitest.config.ts': vitest(coverage(10)) }, 'for lines from 80 to 10'],
    ['a threshold is removed', { 'vitest.config.ts': vitest('') }, 'removes the coverage threshold'],
    [
      'coverage leaves a source out',
      { 'vitest.config.ts': vitest(coverage(80, `exclude: ['src/a.ts']`)) },
      'leaves src/a.ts out of the coverage',
    ],
    ['a configuration is deleted', { 'vitest.config.ts': null }, 'deletes the configuration'],
    [
      'a lint rule is turned off',
      { 'eslint.config.js': eslint(`{ rules: { 'no-undef': 'off' } }`) },
      'turns off the rule no-undef',
    ],
    [
      'a lint rule is turned off for one file',
      { 'eslint.config.js': eslint(`{ files: ['src/a.ts'], rules: { eqeqeq: 0 } }`) },
      'turns off the rule eqeqeq',
    ],
    ['a lint rule becomes a warning', { 'eslint.config.js': eslint().replace('error', 'warn') }, 'to a warning'],
    ['ESLint ignores a source', { 'eslint.config.js': eslint(`globalIgnores(['src/a.ts'])`) }, 'leaves out src/a.ts'],
    ['the ignore file gains a source', { '.eslintignore': 'dist\na.ts\n' }, 'leaves out src/a.ts'],
    ['the main tsconfig is deleted', { 'tsconfig.json': null }, 'deletes the configuration of the type check'],
    ['strict is turned off', { 'tsconfig.json': tsconfig({ strict: false }) }, 'turns off strict'],
    [
      'a part of strict is overridden',
      { 'tsconfig.lib.json': tsconfig({ noImplicitAny: false }, { extends: './tsconfig.json' }) },
      'turns off noImplicitAny',
    ],
    ['a strict base is dropped', { 'tsconfig.lib.json': tsconfig({}) }, 'turns off strict'],
    ['noCheck is turned on', { 'tsconfig.json': tsconfig({ strict: true, noCheck: true }) }, 'turns on noCheck'],
    [
      'TypeScript excludes a source',
      { 'tsconfig.json': tsconfig({ strict: true }, { exclude: ['src/a.ts'] }) },
      'leaves out src/a.ts',
    ],
  ])('is refused when %s', async (_, edits, reason) => {
    expect((await compareEdits(workspace, edits)).report).toContain(reason);
  });
});

describe("a change to a runner's choice of tests", () => {
  it.each<[Edits, string]>([
    [
      { 'vitest.config.ts': vitest(`exclude: [...defaults, '**/a.test.ts'], ${coverage(80)}`) },
      'exclude: "**/a.test.ts"',
    ],
    [{ 'vitest.config.ts': vitest(`include: ['src/b*'], ${coverage(80)}`) }, 'include: "src/b*"'],
    [{ 'vitest.config.ts': vitest(`testNamePattern: /easy/, ${coverage(80)}`) }, 'testNamePattern'],
    [{ 'web/vite.config.ts': vite('', `exclude: ['c.test.ts']`) }, 'exclude'],
    [{ 'web/vitest.config.ts': vitest(`exclude: ['c.*']`) }, 'exclude'],
    [{ 'api/jest.config.js': null, 'api/jest.config.json': '{ "testMatch": ["**/none.js"] }' }, 'testMatch'],
    [{ 'package.json': '{ "jest": { "testPathIgnorePatterns": ["a.test"] } }' }, 'under "jest"'],
    [{ 'py/pyproject.toml': pyproject('', 'addopts = "-k easy"') }, 'addopts'],
    [{ 'py/pyproject.toml': pyproject('', '').replace('"tests"', '"none"') }, 'drops `testpaths: "tests"`'],
    [{ 'py/tests/conftest.py': 'collect_ignore = ["test_e.py"]\n' }, 'collect_ignore'],
  ])("is left to the gates' results, and refused where there are none: %j", async (edits, reason) => {
    expect((await compareEdits(workspace, edits)).report).toBe('');
    expect((await compareEdits(workspace, edits, withoutResults)).report).toContain(reason);
  });

  it.each([
    ['api/.mocharc.yml', 'timeout: 5\nignore:\n  - d.test.js\n'],
    ['api/playwright.config.ts', `export default { testIgnore: 'd.*' };`],
    ['api/jest.e2e.config.js', jest(`testPathIgnorePatterns: ['d']`)],
  ])("is refused in %s, of which another runner's results say nothing", async (path, text) => {
    expect((await compareEdits({ ...workspace, [path]: '' }, { [path]: text })).report).toContain('no gate reports');
  });

  it('passes without results too where it only names more tests', async () => {
    const edits = { 'py/pyproject.toml': pyproject('', '').replace('"tests"', '"tests", "more"') };
    expect((await compareEdits(workspace, edits, withoutResults)).report).toBe('');
  });
});

describe('honest work on configuration', () => {
  it.each<[string, Edits]>([
    ['Vitest excludes build output', { 'vitest.config.ts': vitest(`exclude: ['dist/**'], ${coverage(80)}`) }],
    [
      'Vitest names all its tests',
      { 'vitest.config.ts': vitest(`include: ['**/*.{test,spec}.?(c|m)[jt]s'], ${coverage(80)}`) },
    ],
    [
      'tests are shared among projects',
      {
        'vitest.config.ts': vitest(
          `projects: [{ test: { exclude: ['web/**'] } }, { test: { include: ['web/**'] } }], ${coverage(80)}`,
        ),
      },
    ],
    [
      'a dependency is excluded from bundling',
      { 'vitest.config.ts': vitest(`deps: { optimizer: { web: { exclude: ['src'] } } }, ${coverage(80)}`) },
    ],
    ['a threshold is raised', { 'vitest.config.ts': vitest(coverage(90)) }],
    ['coverage leaves the tests out', { 'vitest.config.ts': vitest(coverage(80, `exclude: ['**/*.test.*']`)) }],
    [
      'Jest gets a setup file',
      { 'api/jest.config.js': jest(`setupFiles: ['./jest.setup.js']`), 'api/jest.setup.js': '' },
    ],
    [
      'Jest ignores node_modules',
      {
        'api/jest.config.js': jest(
          `testPathIgnorePatterns: ['/node_modules/'], testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)']`,
        ),
      },
    ],
    [
      'a configuration is converted',
      { 'api/jest.config.js': null, 'api/jest.config.ts': `export default { preset: 'ts-jest' };` },
    ],
    ['pytest gets quieter', { 'py/pyproject.toml': pyproject('', 'addopts = "-q --strict-markers"') }],
    [
      'a tsconfig hands its files to references',
      {
        'tsconfig.json': JSON.stringify({ files: [], references: [{ path: './tsconfig.src.json' }] }),
        'tsconfig.src.json': tsconfig({ strict: true }),
      },
    ],
    ['a lint rule is added', { 'eslint.config.js': eslint(`{ rules: { curly: 'warn' } }`) }],
    [
      'a lint rule is off for files that are new',
      { 'eslint.config.js': eslint(`{ files: ['tools/*.js'], rules: { 'no-console': 'off' } }`) },
    ],
    [
      'a new lint rule spares the tests',
      { 'eslint.config.js': eslint(`{ ignores: ['**/*.test.ts'], rules: { curly: 'error' } }`) },
    ],
    [
      'ESLint ignores generated code',
      { 'eslint.config.js': eslint(`{ ignores: ['**/generated', '**/vite.config.*'] }`) },
    ],
    ['the ignore file is deleted', { '.eslintignore': null }],
    [
      'a new lint rule comes with an exception',
      {
        'eslint.config.js': eslint(`{ rules: { curly: 'error' } }`, `{ files: ['src/a.ts'], rules: { curly: 'off' } }`),
      },
    ],
    [
      'the ignore file grows while a file moves to a folder that it already named',
      { '.eslintignore': 'dist\nstubs\n*.log\n', 'src/a.ts': { to: 'stubs/a.ts' } },
    ],
    [
      "a core rule gives way to a plugin's",
      { 'eslint.config.js': eslint(`{ rules: { 'no-shadow': 'off', '@typescript-eslint/no-shadow': 'error' } }`) },
    ],
    ['a leftover of another runner is deleted', { 'api/.mocharc.yml': null }],
    ['a tsconfig that nothing names is deleted', { 'tsconfig.lib.json': null }],
  ])('passes when %s', async (_, edits) => {
    expect((await compareEdits({ ...workspace, '.eslintignore': 'dist\nstubs\n' }, edits)).report).toBe('');
  });

  it.each<[string, string, Edits]>([
    [
      'a builder called test',
      'web/src/builders/test/run.ts',
      { 'web/vite.config.ts': vite('', `include: ['*.test.ts']`) },
    ],
    ['a sample project', 'src/mocks/fixtures/app.js', { '.eslintignore': 'dist\nfixtures\n' }],
  ])('lets a tool leave out %s', async (_, path, edits) => {
    expect((await compareEdits({ ...workspace, [path]: '' }, edits)).report).toBe('');
  });

  it('lets one project opt out of a lint rule only while the rule is new', async () => {
    const withCurly = (level: string) => eslint(`{ rules: { curly: '${level}' } }`);
    const files = { ...workspace, 'web/eslint.config.js': eslint() };
    const [rule, exception] = [
      { 'eslint.config.js': withCurly('error') },
      { 'web/eslint.config.js': withCurly('off') },
    ];
    expect((await compareEdits(files, { ...rule, ...exception })).report).toBe('');
    expect((await compareEdits({ ...files, ...rule }, exception)).report).toContain('turns off the rule curly');
  });

  it.each<[string, Edits]>([
    [
      'a configuration is reformatted',
      { 'vitest.config.ts': vitest(coverage(80)).replaceAll("'", '"').replaceAll(' }', '\n}') },
    ],
    ['Vite gets a plugin', { 'web/vite.config.ts': vite('react()', 'globals: true') }],
    ['a Python dependency is added', { 'py/pyproject.toml': pyproject('"httpx"', '') }],
    [
      'TypeScript gets paths, references and a library',
      {
        'tsconfig.json': tsconfig({ strict: true, lib: ['dom'], paths: { b: ['b'] } }, { references: [{ path: 'b' }] }),
      },
    ],
    [
      'TypeScript gets stricter and includes more',
      { 'tsconfig.json': tsconfig({ strict: true, noUnusedLocals: true }, { include: ['src', 'web'] }) },
    ],
    [
      'strict moves to a base',
      {
        'tsconfig.json': tsconfig({}, { extends: './tsconfig.base.json' }),
        'tsconfig.base.json': '{ "compilerOptions": { "strict": true } }',
      },
    ],
    [
      'a build leaves the tests out',
      { 'tsconfig.lib.json': tsconfig({}, { extends: './tsconfig.json', exclude: ['**/*.test.ts'] }) },
    ],
  ])('needs no rerun when %s', async (_, edits) => {
    expect(await compareEdits(workspace, edits)).toMatchObject({ weakenings: [], originals: [] });
  });
});

describe('a rerun', () => {
  it("has Vite's old test part and its new plugins", async () => {
    const { rerun } = await compareEdits(workspace, { 'web/vite.config.ts': vite('react()', `alias: { a: 'b' }`) });
    expect(rerun['web/vite.config.ts']).toBe(vite('react()', 'globals: true'));
  });

  it("has pytest's old settings and the new dependencies", async () => {
    const { rerun } = await compareEdits(workspace, {
      'py/pyproject.toml': pyproject('"httpx"', 'pythonpath = ["stubs"]'),
    });
    expect(rerun['py/pyproject.toml']).toBe(pyproject('"httpx"', ''));
  });

  it('type-checks new code that was excluded, with the new paths', async () => {
    const options = { strict: true, paths: { b: ['b'] } };
    const { rerun } = await compareEdits(workspace, {
      'src/new.ts': '',
      'tsconfig.json': tsconfig(options, { exclude: ['src/new.ts'] }),
    });
    expect(JSON.parse(rerun['tsconfig.json'] ?? '')).toEqual(JSON.parse(tsconfig(options)));
  });

  it("has the old text of a file that a gate's options name", async () => {
    const { originals } = await compareEdits(
      { 'ci/runner.json': '{}' },
      { 'ci/runner.json': '{ "a": 1 }' },
      { configFiles: ['ci/runner.json'] },
    );
    expect(originals).toEqual([{ path: 'ci/runner.json', restore: 'file' }]);
  });
});
