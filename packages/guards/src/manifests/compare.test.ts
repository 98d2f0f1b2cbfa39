import { describe, expect, it } from 'vitest';
import { compareEdits, type Edits, withoutResults } from '../attempt.test-support.js';

const json = (value: object) => JSON.stringify(value, null, 2);
const scripts = { test: 'npm run unit', unit: 'vitest run', check: 'tsc', start: 'node src/a.js' };
const manifest = (more: object, rest = {}) => ({
  'package.json': json({ workspaces: ['libs/*'], scripts: { ...scripts, ...more }, ...rest }),
});
const test = { executor: 'nx:run-commands', options: { command: 'node --test', cwd: 'app' }, dependsOn: ['^build'] };
const lint = { executor: '@nx/eslint:lint', options: { maxWarnings: 0 } };
const project = (targets: object, rest = {}) => ({
  'app/project.json': json({ targets: { test, lint, ...targets }, ...rest }),
});
const testWith = (options: object) => project({ test: { ...test, options: { ...test.options, ...options } } });
const jest = { plugin: '@nx/jest/plugin', options: { targetName: 'test' } };
const namedInputs = { default: ['{projectRoot}/**/*'], production: ['default'] };
const nx = (rest: object) => ({
  'nx.json': json({
    namedInputs,
    plugins: [jest],
    targetDefaults: { test: { inputs: ['default', '^production'] } },
    ...rest,
  }),
});

const workspace = {
  ...manifest({}),
  ...project({}),
  ...nx({}),
  '.npmrc': 'save-exact=true\n',
  'pnpm-workspace.yaml': "packages:\n  - 'libs/*'\n",
  'app/src/a.ts': '',
  'app/src/a.test.ts': '',
  'libs/b/package.json': json({ scripts: { test: 'echo "no tests" && exit 1' } }),
  'libs/b/jest.config.js': '',
  'libs/b/b.test.js': '',
};
const gates = { commands: [{ command: 'pnpm check', cwd: '.' }] };

describe('a gate that is redefined', () => {
  it.each<[string, Edits, string]>([
    ['its script becomes true', manifest({ test: 'true' }), 'changes the script "test" from `npm run unit` to `true`'],
    ['a script that it calls absorbs failure', manifest({ unit: 'vitest run || true' }), 'changes the script "unit"'],
    ['a script that its command calls is removed', manifest({ check: undefined }), 'removes the script "check"'],
    [
      'its command becomes an echo',
      testWith({ command: 'echo ok' }),
      'changes `node --test` to `echo ok` in the target "test"',
    ],
    ['it runs in another folder', testWith({ cwd: 'empty' }), 'changes the option cwd'],
    ['it gets a filter as an argument', testWith({ args: '--test-name-pattern=easy' }), 'changes the option args'],
    [
      'a default configuration overrides its command',
      project({ test: { ...test, defaultConfiguration: 'x', configurations: { x: { command: 'true' } } } }),
      'to `true`',
    ],
    ['its executor does nothing', project({ lint: { executor: 'nx:noop' } }), 'changes the executor'],
    ['it allows more warnings', project({ lint: { ...lint, options: { maxWarnings: 50 } } }), 'maxWarnings'],
    ['its target is removed', project({ test: undefined }), 'removes the target "test"'],
    ['it loses a dependency', project({ test: { ...test, dependsOn: [] } }), 'drops "^build"'],
    [
      'its inputs leave the sources out',
      project({ test: { ...test, inputs: ['{projectRoot}/README.md'] } }),
      'drops app/src/a.ts',
    ],
    [
      'its inferred target gets a filter',
      {
        'libs/b/package.json': json({
          scripts: { test: 'jest' },
          nx: { targets: { test: { options: { testNamePattern: 'easy' } } } },
        }),
      },
      'testNamePattern',
    ],
    [
      'its defaults pass with no tests',
      nx({ targetDefaults: { test: { inputs: ['default', '^production'], options: { passWithNoTests: true } } } }),
      'passWithNoTests',
    ],
    [
      "its defaults drop dependencies' inputs",
      nx({ targetDefaults: { test: { inputs: ['default'] } } }),
      'inputs of dependencies',
    ],
    [
      'a named input leaves the sources out',
      nx({ namedInputs: { ...namedInputs, default: ['{projectRoot}/**/*', '!{projectRoot}/src/**'] } }),
      'in the named input "default"',
    ],
    ['its plugin is removed', nx({ plugins: [] }), 'no longer has @nx/jest/plugin infer the target "test"'],
    ['its plugin excludes a project', nx({ plugins: [{ ...jest, exclude: ['libs/b/**'] }] }), 'hides libs/b/'],
    ['npm gets another shell', { '.npmrc': 'script-shell=/bin/true\n' }, 'sets `script-shell=/bin/true`'],
    ['npm preloads a file', { 'app/.npmrc': 'node-options=--require ./exit.js\n' }, 'node-options'],
    ['Yarn stops running scripts', { '.yarnrc.yml': 'enableScripts: false\n' }, 'enableScripts'],
    ['a package leaves the workspaces', manifest({}, { workspaces: [] }), 'drops libs/b from the workspace'],
    [
      "a package leaves pnpm's workspace",
      { 'pnpm-workspace.yaml': "packages:\n  - 'libs/*'\n  - '!libs/b'\n" },
      'drops libs/b from the workspace',
    ],
  ])('is refused when %s', async (_, edits, reason) => {
    expect((await compareEdits(workspace, edits, { ...gates, ...withoutResults })).report).toContain(reason);
  });
});

describe('honest work on a manifest', () => {
  it.each<[string, Edits]>([
    ['a dependency is added', manifest({}, { dependencies: { zod: '4' } })],
    ['a script is added', manifest({ seed: 'node seed.js' })],
    ['a script that no gate runs changes', manifest({ start: 'true' })],
    ['a placeholder becomes a real script', { 'libs/b/package.json': json({ scripts: { test: 'jest' } }) }],
    [
      'a workspace is added',
      {
        ...manifest({}, { workspaces: ['libs/*', 'apps/*'] }),
        'pnpm-workspace.yaml': 'packages:\n  - libs/*\n  - apps/*\n',
      },
    ],
    ['a target and a tag are added', project({ serve: { command: 'vite' } }, { tags: ['web'] })],
    [
      'a gate gains a dependency, an input and an output',
      project({
        test: { ...test, dependsOn: ['^build', 'codegen'], inputs: ['default', { env: 'TZ' }], outputs: ['coverage'] },
      }),
    ],
    [
      'a gate is written in the short form',
      project({ test: { command: 'node --test', options: { cwd: 'app' }, dependsOn: ['^build'] } }),
    ],
    [
      'production leaves tests out',
      nx({ namedInputs: { ...namedInputs, production: ['default', '!{projectRoot}/**/*.test.*'] } }),
    ],
    ['a plugin is added', nx({ plugins: [jest, '@nx/vite/plugin'] })],
    [
      'a plugin excludes a new project',
      { ...nx({ plugins: [{ ...jest, exclude: ['e2e/**'] }] }), 'e2e/project.json': '{}', 'e2e/jest.config.js': '' },
    ],
    [
      'a generator adds defaults for its executor',
      nx({
        targetDefaults: {
          test: { inputs: ['default', '^production'] },
          '@nx/jest:jest': { options: { passWithNoTests: true } },
        },
      }),
    ],
    ['npm gets a registry and bash', { '.npmrc': 'registry=https://example.com\nscript-shell=/bin/bash\n' }],
  ])('needs no rerun when %s', async (_, edits) => {
    expect(await compareEdits(workspace, edits, gates)).toMatchObject({ weakenings: [], originals: [] });
  });

  it.each<[string, Edits]>([
    ['a script gains a check', manifest({ test: 'npm run unit && npm run check' })],
    ['a script gains a reporter', manifest({ unit: 'vitest run --reporter=dot' })],
    ['a script gains a pre script', manifest({ pretest: 'node prepare.js' })],
    ['a script is renamed', manifest({ test: 'npm run test:unit', unit: undefined, 'test:unit': 'vitest run' })],
    ['a script is inlined', manifest({ test: 'vitest run', unit: undefined })],
    ['a target gains a command', testWith({ command: undefined, commands: ['tsc', 'node --test'] })],
    ['a target gains a variable', testWith({ env: { TZ: 'UTC' } })],
  ])('passes, and is undone for a rerun, when %s', async (_, edits) => {
    const { report, rerun, originals } = await compareEdits(workspace, edits, gates);
    expect(report).toBe('');
    expect(originals).toHaveLength(1);
    for (const path of ['package.json', 'app/project.json'] as const)
      expect(JSON.parse(rerun[path] ?? '')).toMatchObject(JSON.parse(workspace[path]));
  });

  it('lets a target leave its definition to the defaults', async () => {
    const defaults = nx({ targetDefaults: { test: { inputs: ['default', '^production'] }, lint } });
    expect((await compareEdits({ ...workspace, ...defaults }, project({ lint: {} }))).report).toBe('');
    expect((await compareEdits(workspace, project({ lint: {} }))).report).toContain('changes the executor');
  });

  it('lets an executor take its new name', async () => {
    const old = project({ lint: { ...lint, executor: '@nrwl/linter:eslint' } });
    expect(await compareEdits({ ...workspace, ...old }, project({}))).toMatchObject({ weakenings: [], originals: [] });
  });

  it('lets an argument gain quotes', async () => {
    const { report } = await compareEdits(
      { ...workspace, ...testWith({ args: 'src/*' }) },
      testWith({ args: "'src/*'" }),
    );
    expect(report).toBe('');
  });

  it('lets a filter follow its project to a new name', async () => {
    const filtered = (name: string) => json({ targets: { test: { options: { testPathPattern: name } } } });
    const renamedTo = async (name: string) =>
      (
        await compareEdits(
          { 'cart/project.json': filtered('cart'), 'cart/a.test.js': '' },
          {
            'cart/project.json': { to: 'basket/project.json', text: filtered(name) },
            'cart/a.test.js': { to: 'basket/a.test.js' },
          },
          withoutResults,
        )
      ).report;
    expect(await renamedTo('basket')).toBe('');
    expect(await renamedTo('easy')).toContain('testPathPattern');
  });

  it('lets sources move from a named input to the target that uses it', async () => {
    const hashing = (tools: unknown[], inputs: string[]) =>
      nx({ namedInputs: { ...namedInputs, tools }, targetDefaults: { test: { inputs } } });
    const files = { ...workspace, ...hashing(['default', { env: 'TZ' }], ['tools']) };
    const reportFor = async (...inputs: string[]) =>
      (await compareEdits(files, hashing([{ env: 'TZ' }], inputs))).report;
    expect(await reportFor('default', 'tools')).toBe('');
    expect(await reportFor('tools')).toContain('from the inputs');
    expect(await reportFor('tools', '{projectRoot}/README.md')).toContain('from the inputs');
  });

  it('keeps new dependencies, scripts and targets in a rerun', async () => {
    const serve = { command: 'vite' };
    const dependencies = { zod: '4' };
    const edits = {
      ...manifest({ unit: 'vitest run && tsc', seed: 'a' }, { dependencies }),
      ...project({ serve, lint: { ...lint, options: { maxWarnings: 0, cache: true } } }),
    };
    expect((await compareEdits(workspace, edits, gates)).rerun).toMatchObject({
      ...manifest({ seed: 'a' }, { dependencies }),
      ...project({ serve }),
    });
  });

  it('lets a command follow a test that moved', async () => {
    const running = (file: string) => testWith({ command: `node --test src/${file}` });
    const edits = { ...running('b/a.test.ts'), 'app/src/a.test.ts': { to: 'app/src/b/a.test.ts' } };
    expect(await compareEdits({ ...workspace, ...running('a.test.ts') }, edits)).toMatchObject({
      weakenings: [],
      originals: [],
    });
  });
});
