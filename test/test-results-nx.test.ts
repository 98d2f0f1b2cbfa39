import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { exits, leanShop } from './support/fixture.js';
import { layerWorkspace, listed } from './support/layer-runs.js';
import { addPackageManager } from './support/package-managers.js';
import { addTestRunners, installRunners } from './support/test-runners.js';

const passing = "test('passes', () => {});";
const nodeTest = `const test = require('node:test'); ${passing}`;
const vitestFiles = {
  'tsconfig.json': {},
  'vitest.config.mjs': 'export default { test: { globals: true } };',
  'a.test.js': passing,
};
const jestFiles = { 'jest.config.js': 'module.exports = { transform: {} };', 'a.test.js': passing };
const playwrightFiles = {
  'playwright.config.js': 'module.exports = {};',
  'a.test.js': `const { test } = require('@playwright/test'); ${passing}`,
};
const inFolder = (command, more) => ({ command, options: { cwd: '{projectRoot}' }, ...more });

const withExecutors = {
  vitest: { files: vitestFiles, targets: { test: { executor: '@nx/vitest:test' } } },
  vite: { files: vitestFiles, targets: { test: { executor: '@nx/vite:test' } } },
  jest: {
    // Nx loads this only for a variable that is not set.
    files: {
      ...jestFiles,
      '.env': 'NODE_OPTIONS=--experimental-vm-modules',
      'package.json': { name: 'jest-project', type: 'module' },
      'jest.config.js': 'export default { transform: {} };',
      'a.test.js': `import 'node:fs'; ${passing}`,
    },
    targets: { test: { executor: '@nx/jest:jest', options: { jestConfig: 'apps/jest/jest.config.js' } } },
  },
  playwright: {
    files: playwrightFiles,
    targets: {
      test: {
        executor: '@nx/playwright:playwright',
        options: { config: 'apps/playwright/playwright.config.js', skipInstall: true },
      },
    },
  },
};

const withoutExecutors = {
  'inferred-vitest': { files: vitestFiles },
  'inferred-jest': { files: jestFiles },
  'inferred-playwright': { files: playwrightFiles },
  script: {
    files: {
      'package.json': { name: 'script', scripts: { test: 'NODE_OPTIONS=--no-warnings node --test' } },
      'a.test.js': nodeTest,
    },
  },
  group: {
    files: { 'a.test.js': nodeTest },
    targets: { test: { executor: 'nx:noop', dependsOn: ['unit'] }, unit: inFolder('node --test') },
  },
  nested: {
    files: { 'a.test.js': nodeTest },
    targets: { test: { command: 'nx run nested:unit' }, unit: inFolder('node --test') },
  },
};

// Nx 24 has no executors for these runners.
describe.for([
  ['current', withoutExecutors],
  ['oldest', { ...withoutExecutors, ...withExecutors }],
])('through the %s Nx', ([versions, projects]) => {
  let ws;
  beforeAll(async () => {
    const all = {
      ...projects,
      site: {
        files: { 'a.test.js': nodeTest },
        targets: {
          test: inFolder('node --test'),
          build: { command: 'true', dependsOn: ['test'], cache: true, inputs: [{ env: 'NODE_OPTIONS' }] },
        },
      },
    };
    const files = Object.entries(all).flatMap(([name, { files, targets }]) =>
      Object.entries({ ...files, 'project.json': { name, targets } }).map(([path, text]) => [
        `apps/${name}/${path}`,
        text,
      ]),
    );
    const plugin = (name, options) => ({ plugin: name, include: ['apps/inferred-*/**'], options });
    const plugins = [
      plugin('@nx/vitest', { testTargetName: 'test' }),
      plugin('@nx/jest/plugin', { targetName: 'test' }),
      plugin('@nx/playwright/plugin', { targetName: 'test', ciTargetName: 'test-ci' }),
    ];
    ws = layerWorkspace(
      {
        ...Object.fromEntries(files),
        'nx.json': { analytics: false, neverConnectToCloud: true, plugins },
        '.gitignore': 'node_modules\n.nx*\ntest-results\n',
      },
      Object.fromEntries(Object.entries(all).map(([name, { targets }]) => [name, { root: `apps/${name}`, targets }])),
    );
    const modules = await installRunners(versions);
    ws.sh(`cp -al '${modules}' . 2>/dev/null || cp -R '${modules}' .; cp '${join(modules, '../package-lock.json')}' .`);
    ws.sh('git init -q');
    ws.commit();
  });

  test("each project gets its own task's tests, from inferred targets, executors and scripts", async () => {
    const results = await ws.layer({ target: 'test' }, { projects: Object.keys(projects) });
    expect(
      results.map((result) => [result.status, listed(result)]),
      results[0].printed,
    ).toEqual(Object.keys(projects).map((name) => ['passed', [`passed apps/${name}/a.test.js > passes`]]));
    expect(ws.git('status', '--short')).toBe('');
  });

  test("a target does not get the tests of a task that it depends on, and Nx's hash stays the same", async () => {
    const build = (more) => ws.layer({ target: 'build', ...more }, { projects: ['site'], useCache: true });
    const [first] = await build();
    // With `results` no hook is loaded.
    const [second] = await build({ results: 'none.xml' });
    expect(first.printed).toContain('passes');
    expect([first.status, first.tests, first.cached, second.cached]).toEqual(['passed', undefined, false, true]);
  });
});

test.for(['pnpm', 'yarn1', 'yarn4'])('a script of %s reports, with a NODE_OPTIONS of its own', async (manager) => {
  const ws = layerWorkspace({
    'package.json': { name: 'shop', scripts: { test: 'NODE_OPTIONS=--no-warnings node --test a.test.js' } },
    'a.test.js': nodeTest,
    'yarn.lock': '',
  });
  await addPackageManager(ws, manager);
  const command = manager.replace(/\d/, '');
  await ws.shAsync(`${command} install`);
  const [result] = await ws.layer({ command: `${command} run test` });
  expect(listed(result), result.printed).toEqual(['passed a.test.js > passes']);
});

test("a build gets the results in the gates' worktree", async () => {
  const verify = [{ name: 'test', command: 'cd apps/app && vitest run --globals tax' }];
  const ws = leanShop({ config: { verify }, files: { 'apps/app/tax.test.js': passing } });
  await addTestRunners(ws);
  await exits(0, ws.build());
  expect(ws.sh('cat .git/nx-ralph/root/tests/*')).toContain('apps/app/tax.test.js');
});
