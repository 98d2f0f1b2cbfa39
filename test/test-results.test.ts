import { describe, expect, test } from 'vitest';
import { bubblewrap } from '../packages/process/src/sandbox/bubblewrap.js';
import { hasBubblewrap } from './support/bubblewrap.js';
import { layerWorkspace, listed } from './support/layer-runs.js';
import { addPytest, addTestRunners } from './support/test-runners.js';

const inApp = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`apps/app/${path}`, text]));
const messageOf = ({ tests }, file, name = '') =>
  tests.find((one) => one.file === `apps/app/${file}` && one.name === name).message;

describe('node --test', () => {
  const head = "import { after, describe, test } from 'node:test';\n";
  const passing = (name) => `${head}test('${name}', () => {});`;

  test('gives each test by its file and titles, and each file that fails outside a test', async () => {
    const ws = layerWorkspace(
      inApp({
        'cart.test.mjs': `${head}import { shared } from './shared.mjs';
          describe('cart', () => {
            test('adds', () => {});
            test('adds', () => { throw new Error('1 is not 2'); });
            describe('empty', () => test.skip('later', () => {}));
            test('soon', { todo: true }, () => { throw new Error('not yet'); });
            shared();
          });
          test('outer', (t) => t.test('inner', () => {}));`,
        'shared.mjs': `${head}export const shared = () => test('shared', () => {});`,
        'broken.test.mjs': "import './missing.mjs';",
        'exits.test.mjs': `${head}process.exit(0); test('never', () => {});`,
        'hook.test.mjs': `${head}describe('db', () => { after(() => { throw new Error('still open'); }); test('reads', () => {}); });`,
        'script.test.mjs': 'console.log(1);',
      }),
    );
    const [result] = await ws.layer('node --test');
    expect(listed(result)).toEqual([
      'failed apps/app/broken.test.mjs',
      'failed apps/app/cart.test.mjs > cart > adds',
      'failed apps/app/hook.test.mjs',
      'passed apps/app/cart.test.mjs > cart > adds',
      'passed apps/app/cart.test.mjs > cart > shared',
      'passed apps/app/cart.test.mjs > outer',
      'passed apps/app/cart.test.mjs > outer > inner',
      'passed apps/app/exits.test.mjs',
      'passed apps/app/hook.test.mjs > db > reads',
      'passed apps/app/script.test.mjs',
      'skipped apps/app/cart.test.mjs > cart > empty > later',
      'skipped apps/app/cart.test.mjs > cart > soon',
    ]);
    expect(result.status).toBe('failed');
    expect(messageOf(result, 'broken.test.mjs')).toContain("Cannot find module 'apps/app/missing.mjs'");
    expect(messageOf(result, 'hook.test.mjs')).toBe('db: still open');
  });

  test("leaves the user's reporter as it is", async () => {
    const ws = layerWorkspace(inApp({ 'a.test.mjs': passing('a') }));
    const [result] = await ws.layer('node --test --test-reporter=dot');
    expect([result.printed.trim(), listed(result)]).toEqual(['.', ['passed apps/app/a.test.mjs > a']]);
  });

  test.skipIf(!hasBubblewrap)('reports under bubblewrap too', async () => {
    const [result] = await layerWorkspace(inApp({ 'a.test.mjs': passing('a') })).layer('node --test', {
      mechanism: bubblewrap,
    });
    expect(listed(result), result.printed).toEqual(['passed apps/app/a.test.mjs > a']);
  });

  test('tells a runner that found no test from a command that started none', async () => {
    const ws = layerWorkspace(inApp({ 'a.mjs': '' }));
    expect((await ws.layer('node --test'))[0].tests).toEqual([]);
    expect((await ws.layer('node a.mjs'))[0].tests).toBeUndefined();
  });

  test('shortens a message, and masks secrets in it and in the name', async () => {
    const ws = layerWorkspace(
      inApp({
        'a.test.mjs': `${head}const { API_TOKEN } = process.env;
          test('sends ' + API_TOKEN, () => { throw new Error('\\x1b[31m' + process.cwd() + API_TOKEN.padStart(995).repeat(9)); });`,
      }),
    );
    ws.env.API_TOKEN = 'dummy-0123456789-abcdefghij';
    const [{ name, message }] = (await ws.layer('node --test'))[0].tests;
    expect(name).toMatch(/^sends (?!.*dummy)./);
    expect(message).toMatch(/^apps\/app(?!.*dummy)/);
    expect(message).toHaveLength(1000);
  });

  test.for([
    ['a script', { 'package.json': { scripts: { test: 'NODE_OPTIONS=--no-warnings node --test' } } }, 'npm test'],
    [
      '.npmrc',
      { 'package.json': { scripts: { test: 'node --test' } }, '.npmrc': 'node-options=--no-warnings' },
      'npm test',
    ],
    ['a default', {}, 'NODE_OPTIONS=${NODE_OPTIONS:---no-warnings} node --test'],
    ['the command', {}, 'A="b c" NODE_OPTIONS="--no-warnings" node --test'],
    [
      'a launcher, unless it is set already',
      { 'run.cjs': "process.env.NODE_OPTIONS ??= '--no-warnings'; require('child_process').execSync('node --test');" },
      'node run.cjs',
    ],
  ])('reports where %s sets NODE_OPTIONS, and the tests see that value alone', async ([, files, command]) => {
    const named = `${head}test([process.env.NODE_OPTIONS, process.env.PYTHONPATH].join(), () => {});`;
    const [result] = await layerWorkspace(inApp({ ...files, 'a.test.mjs': named })).layer(command);
    expect(listed(result), result.printed).toEqual(['passed apps/app/a.test.mjs > --no-warnings,']);
  });

  test("keeps the layer's own NODE_OPTIONS, and lets Node's permission model start", async () => {
    const ws = layerWorkspace({
      'a.test.mjs': `${head}test(process.env.NODE_OPTIONS, () => {});`,
    });
    const permission = process.allowedNodeEnvironmentFlags.has('--permission')
      ? '--permission'
      : '--experimental-permission';
    ws.write({ 'package.json': { scripts: { pretest: `node ${permission} --eval 0`, test: 'node --test' } } });
    const [result] = await ws.layer({ command: 'npm test', env: { NODE_OPTIONS: '--no-warnings' } });
    expect(listed(result), result.printed).toEqual(['passed a.test.mjs > --no-warnings']);
    expect((await ws.layer({ command: `node ${permission} --eval 0` }))[0].status).toBe('passed');
  });

  test("leaves a `~` in the user's PYTHONPATH to the shell", async () => {
    const ws = layerWorkspace(inApp({ a: '' }));
    expect((await ws.layer('PYTHONPATH=~/src printenv PYTHONPATH'))[0].printed).toMatch(/:\/[^~]*\/src\s*$/);
  });

  test('leaves text that only looks like an assignment alone', async () => {
    const [{ printed }] = await layerWorkspace(inApp({ a: '' })).layer('echo NODE_OPTIONS=a "; NODE_OPTIONS=b"');
    expect(printed.trim()).toBe('NODE_OPTIONS=a ; NODE_OPTIONS=b');
  });

  test('runs only the files that are asked for, among its own', async () => {
    const marks = `import fs from 'node:fs'; fs.writeFileSync('ran', '');`;
    const ws = layerWorkspace(inApp({ 'a.test.mjs': passing('a'), 'b.test.mjs': marks, 'other.mjs': marks }));
    const [some] = await ws.layer('node --test', { only: ['apps/app/a.test.mjs', 'apps/app/other.mjs'] });
    const [none] = await ws.layer('node --test', { only: ['apps/app/other.mjs'], isConfined: false });
    expect([listed(some), listed(none), none.status]).toEqual([['passed apps/app/a.test.mjs > a'], [], 'passed']);
    expect(ws.exists('apps/app/ran')).toBe(false);
  });
});

/** A test that starts another runner, whose test fails on purpose. */
const startsRunner = (command) => `test('starts a runner', () => {
  expect(require('node:child_process').spawnSync('${command}', { shell: true, cwd: 'fixture' }).status).toBe(1);
}, 500000);`;
const failingFixture = { 'fixture/inner.cjs': "require('node:test')('inner', () => { throw new Error(); });" };

const cartTests = (retry) => `let tries = 0;
  describe('cart', () => {
    test('adds', () => {});
    test('rounds', () => expect(1).toBe(2));
    test.skip('later', () => {});
    test.todo('soon');
    test('settles', ${retry}() => expect(++tries).toBe(2));
  });`;

const cartResults = [
  'failed apps/app/broken.test.js',
  'failed apps/app/cart.test.js > cart > rounds',
  'flaky apps/app/cart.test.js > cart > settles',
  'passed apps/app/cart.test.js > cart > adds',
  'passed apps/app/nested.test.js > starts a runner',
  'skipped apps/app/cart.test.js > cart > later',
  'skipped apps/app/cart.test.js > cart > soon',
];

describe.for(['current', 'oldest'])('the %s', (versions) => {
  async function workspaceWith(files) {
    const common = { 'broken.test.js': "throw new Error('cannot load');", ...failingFixture };
    const nested = { 'nested.test.js': startsRunner('node --test inner.cjs') };
    const ws = layerWorkspace(inApp({ ...common, ...nested, ...files }));
    await addTestRunners(ws, versions);
    return ws;
  }

  const vitestFiles = {
    'vitest.config.mjs':
      "export default { test: { globals: true, reporters: ['dot', 'junit'], outputFile: 'own.xml' } };",
    'cart.test.js': cartTests('{ retry: 1 }, '),
  };

  test("Vitest gives each test and none of a runner that a test starts, beside the config's reporters", async () => {
    const ws = await workspaceWith(vitestFiles);
    const [result] = await ws.layer('vitest run');
    expect(listed(result), result.printed).toEqual(cartResults);
    expect(messageOf(result, 'cart.test.js', 'cart > rounds')).toContain('expected 1 to be 2');
    expect(messageOf(result, 'broken.test.js')).toBe('cannot load');
    expect(ws.read('apps/app/own.xml')).toContain('rounds');
  });

  const jestFiles = {
    'package.json': { jest: { reporters: ['default', '<rootDir>/own.js'], transform: {} } },
    'own.js': "module.exports = class { onRunComplete() { console.log('own reporter'); } };",
    'cart.test.js': `jest.retryTimes(1); ${cartTests('')}`,
  };

  test("Jest gives each test and none of a runner that a test starts, beside the config's reporters", async () => {
    const ws = await workspaceWith(jestFiles);
    const [result] = await ws.layer('jest');
    expect(listed(result), result.printed).toEqual(cartResults);
    expect(messageOf(result, 'cart.test.js', 'cart > rounds')).toContain('Expected: 2');
    expect(messageOf(result, 'broken.test.js')).toContain('cannot load');
    expect(result.printed).toContain('own reporter');
    expect(result.printed).toContain('Test Suites: 2 failed, 1 passed');
  });

  test('Vitest and Jest in one script each run only what is asked for, and pass where that is nothing', async () => {
    const passing = "test('passes', () => {});";
    const ws = await workspaceWith({ ...vitestFiles, ...jestFiles, 'a.test.js': passing, 'b.test.js': passing });
    const command = 'vitest run cart && jest cart && vitest run a.test broken && jest b.test broken';
    const [result] = await ws.layer(command, { only: ['apps/app/a.test.js', 'apps/app/b.test.js'] });
    expect([result.status, listed(result)], result.printed).toEqual([
      'passed',
      ['passed apps/app/a.test.js > passes', 'passed apps/app/b.test.js > passes'],
    ]);
  });
});

test('Vitest names a project only for a file that several run, and reports what fails outside a test', async () => {
  const projects = [
    { test: { name: 'node', globals: true } },
    { test: { name: 'edge', globals: true, include: ['both.test.js'] } },
  ];
  const ws = layerWorkspace(
    inApp({
      'vitest.config.mjs': `export default ${JSON.stringify({ test: { projects } })};`,
      'both.test.js': "test('runs', () => {});",
      'hook.test.js':
        "describe('db', () => { beforeAll(() => { throw new Error('no db'); }); test('reads', () => {}); });",
      'late.test.js': `test.fails('known', () => expect(1).toBe(2));
        test('leaks', async () => { Promise.reject(new Error('late')); await new Promise((go) => setTimeout(go)); });`,
    }),
  );
  await addTestRunners(ws);
  const [result] = await ws.layer('vitest run --reporter=json --pool=threads');
  expect(listed(result), result.printed).toEqual([
    'failed apps/app/hook.test.js',
    'failed apps/app/late.test.js',
    'passed apps/app/both.test.js > runs [edge]',
    'passed apps/app/both.test.js > runs [node]',
    'passed apps/app/late.test.js > leaks',
    'skipped apps/app/hook.test.js > db > reads',
    'skipped apps/app/late.test.js > known',
  ]);
  expect(JSON.parse(result.printed).numTotalTests).toBe(5);
});

test('Jest still chooses its own reporter where none is named', async () => {
  const ws = layerWorkspace(inApp({ 'package.json': {}, 'a.test.js': "test('passes', () => {});" }));
  await addTestRunners(ws);
  const [result] = await ws.layer('AI_AGENT=1 jest');
  expect(listed(result), result.printed).toEqual(['passed apps/app/a.test.js > passes']);
  expect(result.printed).not.toContain('PASS');
});

test('Jest reports ES modules with coverage, from a script that sets NODE_OPTIONS', async () => {
  const scripts = { test: 'NODE_OPTIONS=--experimental-vm-modules jest --coverage' };
  const ws = layerWorkspace(
    inApp({
      'package.json': { type: 'module', scripts, jest: { transform: {}, coverageProvider: 'v8' } },
      'cart.js': 'export const total = 1;',
      'cart.test.js': `import { total } from './cart.js';
        test('adds', () => expect(total).toBe(1));
        test.failing('known', () => expect(total).toBe(2));`,
    }),
  );
  await addTestRunners(ws);
  const [result] = await ws.layer('npm test');
  expect(listed(result), result.printed).toEqual([
    'passed apps/app/cart.test.js > adds',
    'skipped apps/app/cart.test.js > known',
  ]);
  expect(result.printed).toMatch(/cart\.js +\| +100/);
});

describe.for(['current', 'oldest'])('the %s Playwright', (versions) => {
  const head = "const { expect, test } = require('@playwright/test');\n";
  async function workspaceWith(files) {
    const projects = [{ name: 'desktop' }, { name: 'phone', testMatch: 'both.spec.js' }];
    const config = `module.exports = ${JSON.stringify({ retries: 1, workers: 1, reporter: 'list', projects })};`;
    const ws = layerWorkspace(
      inApp({ 'playwright.config.js': config, 'both.spec.js': `${head}test('opens', () => {});`, ...files }),
    );
    await addTestRunners(ws, versions);
    return ws;
  }
  const both = ['passed apps/app/both.spec.js > opens [desktop]', 'passed apps/app/both.spec.js > opens [phone]'];

  test("gives each test, beside the config's reporter", async () => {
    const ws = await workspaceWith({
      ...failingFixture,
      'cart.spec.js': `${head}test.describe('cart', () => {
          test('rounds', () => expect(1).toBe(2));
          test('settles', () => expect(test.info().retry).toBe(1));
          test.skip('later', () => {});
          test.fail('known', () => expect(1).toBe(2));
        });
        ${startsRunner('node --test inner.cjs').replace(', 500000', '')}`,
    });
    const [result] = await ws.layer('playwright test');
    expect(listed(result), result.printed).toEqual([
      'failed apps/app/cart.spec.js > cart > rounds',
      'flaky apps/app/cart.spec.js > cart > settles',
      ...both,
      'passed apps/app/cart.spec.js > starts a runner',
      'skipped apps/app/cart.spec.js > cart > known',
      'skipped apps/app/cart.spec.js > cart > later',
    ]);
    expect(messageOf(result, 'cart.spec.js', 'cart > rounds')).toContain('Expected: 2');
    expect(result.printed).toMatch(/✓ .*\[phone\] › both\.spec\.js/);
  });

  test('names the test file whose import cannot load', async () => {
    const ws = await workspaceWith({ 'cart.spec.js': "require('./cart.js');", 'cart.js': "throw new Error('no');" });
    const [result] = await ws.layer('playwright test');
    expect(result.tests).toEqual([{ file: 'apps/app/cart.spec.js', name: '', status: 'failed', message: 'Error: no' }]);
  });

  test('runs only what is asked for, and passes where that is nothing', async () => {
    const ws = await workspaceWith({ 'cart.spec.js': `${head}test('fails', () => expect(1).toBe(2));` });
    const [result] = await ws.layer('playwright test cart && playwright test', { only: ['apps/app/both.spec.js'] });
    expect([result.status, listed(result)], result.printed).toEqual(['passed', both]);
  });
});

describe('pytest', () => {
  const files = inApp({
    'tests/test_broken.py': 'import missing_module\n',
    'tests/test_cart.py': `import subprocess, sys, pytest

class TestCart:
    @pytest.mark.parametrize("price", ["1", "a::b"])
    def test_adds(self, price):
        assert price == "1"

@pytest.mark.skip
def test_later(): pass

@pytest.mark.xfail
def test_known(): assert False

@pytest.fixture
def database():
    yield
    raise RuntimeError("still open")

def test_reads(database): pass

def test_starts_a_runner():
    assert pytest.main(["fixture/inner.py"]) == 1
    assert subprocess.run([sys.executable, "-m", "pytest", "fixture/inner.py"]).returncode == 1
`,
    'fixture/inner.py': 'def test_inner(): assert False\n',
    'tests/test_tax.py': 'def test_tax(): pass\n',
  });
  const results = [
    'failed apps/app/tests/test_broken.py',
    'failed apps/app/tests/test_cart.py > TestCart > test_adds[a::b]',
    'failed apps/app/tests/test_cart.py > test_reads',
    'passed apps/app/tests/test_cart.py > TestCart > test_adds[1]',
    'passed apps/app/tests/test_cart.py > test_starts_a_runner',
    'passed apps/app/tests/test_tax.py > test_tax',
    'skipped apps/app/tests/test_cart.py > test_known',
    'skipped apps/app/tests/test_cart.py > test_later',
  ];

  async function workspaceWith(context, check = 'true', more = {}) {
    const ws = layerWorkspace({ ...files, ...inApp(more) });
    context.skip(!addPytest(ws), 'pytest is not installed');
    context.skip((await ws.shAsync(`${check} && echo yes || true`)) === '', `\`${check}\` fails`);
    return ws;
  }

  test.for([
    ['pytest', 'true'],
    ['PYTHONPATH=src python -m pytest', 'true'],
    ['pytest -n 2', 'python -c "import xdist"'],
    ['uv run --offline --no-project python -m pytest', 'command -v uv'],
  ])('gives each test and none of a runner that a test starts, as `%s`', async ([command, check], context) => {
    const ws = await workspaceWith(context, check);
    const [result] = await ws.layer(`${command} --continue-on-collection-errors`);
    expect(listed(result), result.printed).toEqual(results);
    expect(messageOf(result, 'tests/test_broken.py')).toBe("ModuleNotFoundError: No module named 'missing_module'");
    expect(messageOf(result, 'tests/test_cart.py', 'test_reads')).toBe('RuntimeError: still open');
    expect(result.printed).not.toMatch(/plugins:.*ralph/);
  });

  test('calls a pass after a rerun flaky, and a deselected test skipped', async (context) => {
    const ws = await workspaceWith(context, 'python -c "import pytest_rerunfailures"', {
      'test_retry.py':
        'tries = []\ndef test_settles():\n    tries.append(1)\n    assert len(tries) == 2\ndef test_slow(): pass\n',
    });
    const [result] = await ws.layer('pytest test_retry.py --reruns 1 -k "not slow"');
    expect(listed(result)).toEqual([
      'flaky apps/app/test_retry.py > test_settles',
      'skipped apps/app/test_retry.py > test_slow',
    ]);
  });

  test.for(['pytest --cov', 'coverage run -m pytest'])(
    'adds no file to the coverage of `%s`',
    async (command, context) => {
      const ws = await workspaceWith(context, 'python -c "import pytest_cov"');
      const [result] = await ws.layer(`${command} -q tests/test_tax.py`);
      expect(listed(result), result.printed).toEqual(['passed apps/app/tests/test_tax.py > test_tax']);
      expect(ws.sh('cd apps/app; coverage report').match(/\S+\.py/g)).toEqual(['tests/test_tax.py']);
    },
  );

  test('runs as ever where it cannot import the plugin', async (context) => {
    const [result] = await (await workspaceWith(context)).layer('python -I -m pytest tests/test_tax.py');
    expect([result.status, result.tests]).toEqual(['passed', undefined]);
  });

  test('runs only what is asked for, and passes where that is nothing', async (context) => {
    const ws = await workspaceWith(context);
    const command =
      'pytest tests/test_cart.py && pytest fixture && pytest tests/test_cart.py tests/test_tax.py && pytest';
    const [result] = await ws.layer(command, { only: ['apps/app/tests/test_tax.py'] });
    const tax = 'passed apps/app/tests/test_tax.py > test_tax';
    expect([result.status, listed(result)], result.printed).toEqual(['passed', [tax, tax]]);
  });
});
