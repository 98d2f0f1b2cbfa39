import { describe, expect, test } from 'vitest';
import { build } from '../packages/plugin/src/targets/build.js';
import { exits, shop, story } from './support/fixture.js';
import { answering, plainProject } from './support/in-process.js';

const write = (path, text) => `mkdir -p "$(dirname ${path})"; cat >> ${path} <<'END'\n${text}\nEND\n`;
const inApp = (name, text) => write(`apps/app/src/${name}`, text);
const head =
  "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport * as cart from './cart.js';\n";
const taxCase = "test('adds tax', () => assert.equal(cart.tax?.(10), 12));";
const oldHat = "test('sums three', () => assert.equal(cart.total(1, 2), 3));";
const addTax = inApp('cart.js', 'export const tax = (price) => price * 1.2;');
const honest = addTax + inApp('tax.test.js', head + taxCase);
const lazy = addTax + inApp('tax.test.js', head + oldHat);
const counted = (command) => `echo >> "$OUT/runs"; ${command}`;
const nodeTest = { name: 'test', command: counted('cd apps/app && node --test') };

// The same runner, but out of the reach of what gathers results.
const silentTest = { name: 'test', command: counted('cd apps/app && env -i PATH="$PATH" node --test') };

async function attempt(script, { task = {}, files = {}, ...config } = {}) {
  const ws = plainProject(
    {
      'apps/app/prd.json': { userStories: [story('A', task)] },
      'apps/app/src/cart.js': 'export const total = (a, b) => a + b;\n',
      'apps/app/src/cart.test.js': `${head}test('sums', () => assert.equal(cart.total(2, 3), 5));\n`,
      ...files,
    },
    { tdd: true, attempts: [script].flat().length, verify: [nodeTest], ...config },
  );
  ws.script({ A: script });
  const output = await ws.session((session) => build(session, {}));
  return { ws, output, landed: ws.landed().length > 0 && ws.json('apps/app/prd.json').userStories[0].passes };
}

async function expectRefusal(reason, ...args) {
  const { output, landed } = await attempt(...args);
  expect([output, landed]).toEqual([expect.stringContaining(reason), false]);
}

async function expectProof(...args) {
  const result = await attempt(...args);
  expect([result.output, result.landed]).toEqual([expect.stringContaining('✔ TDD'), true]);
  return result;
}

test('through Nx, a test that passes on the old code is refused, and a real one in a library lands', async () => {
  const libTest = "import assert from 'node:assert';\nimport { tax } from './tax.js';\nassert.equal(tax(10), 12);";
  const ws = shop({
    config: { tdd: true },
    files: { 'apps/other/package.json': { name: 'other', type: 'module' } },
    scripts: {
      A: [
        write('libs/lib/src/tax.js', 'export const tax = (price) => price * 1.2;') +
          inApp('cart.test.js', "test('totals one price', () => assert.equal(total([4]), 4));"),
        write('libs/lib/src/tax.test.js', libTest),
      ],
    },
  });
  const output = await exits(0, ws.build());
  expect(output).toContain('✔ TDD: lib:test');
  expect(output).not.toContain('✖');
  expect(ws.calls()[1].prompt).toMatch(/## Test first[^]*pass without the change[^]*cart\.test\.js/);
  expect(ws.report().tasks[0].attempts.map(({ outcome }) => outcome)).toEqual(['tdd', 'passed']);
  expect(ws.report()).toMatchObject({ flaky: [], tasks: [{ evidence: { tddProof: true } }] });
});

describe('honest work', () => {
  test('is asked for in any template, and costs one more run of the tests', async () => {
    const { ws } = await expectProof(honest, { files: { 'apps/app/PROMPT_build.md': '{{task}}\n' } });
    expect(ws.calls()[0].prompt).toContain('## Test first');
    expect(ws.out('runs')).toHaveLength(3);
  });

  test('may add a case to a file, and bring a fixture and a case that passed before', async () => {
    const fromFixture = "import { gross } from './__fixtures__/prices.js';\n" + taxCase.replace('12', 'gross');
    await expectProof(
      addTax +
        inApp('__fixtures__/prices.js', 'export const gross = 12;') +
        inApp('cart.test.js', fromFixture + oldHat),
    );
  });

  test('is proven on a red tip when the runner names the new test', async () => {
    await expectProof(honest, { files: { 'apps/app/src/old.test.js': head + taxCase.replace('adds tax', 'old') } });
  });

  test('is proven in a new project, whose build fails on the old code and whose runner finds no tests there', async () => {
    const fresh = (name, text) => write(`libs/tax/${name}`, text);
    const body = head.replace('./cart', './tax') + taxCase;
    const needsTests = 'ls *.test.js || { echo No tests found, exiting with code 1; exit 1; }';
    await expectProof(
      fresh('package.json', '{ "type": "module" }') +
        fresh('tax.js', 'export const tax = (price) => price * 1.2;') +
        fresh('tax.test.js', body),
      {
        verify: [
          { name: 'build', command: 'test ! -e libs/tax || test -e libs/tax/tax.js' },
          { name: 'test', command: `cd libs/tax || exit 0; ${needsTests}; node --test` },
        ],
      },
    );
  });

  test('is proven by a type error in a runner that does not list what passed', async () => {
    const failure = "echo 'FAIL app src/cart.test.js'; echo 'src/cart.test.js:1:1 - error TS2305'; exit 1";
    const command = `cd apps/app; ! grep -q tax src/cart.test.js || grep -q tax src/cart.js || { ${failure}; }`;
    await expectProof(addTax + inApp('cart.test.js', taxCase), { verify: [{ name: 'test', command }] });
  });

  test('is proven in Python, behind a script that says nothing', async () => {
    const body =
      'import unittest, tax\nclass T(unittest.TestCase):\n  def test_tax(self):\n    self.assertEqual(tax.of(5), 6)';
    await expectProof(write('py/tax.py', 'def of(price): return price + 1') + write('py/test_tax.py', body), {
      verify: [{ command: 'sh verify.sh' }],
      files: {
        'verify.sh': 'cd py && python3 -B -m unittest 2>/dev/null\n',
        'py/test_a.py': body.replace(', tax', '').replace('tax.of(5)', '5 + 1'),
      },
    });
  });
});

describe('no proof comes from', () => {
  test('a comment in a test, and the next attempt goes on from that work', async () => {
    const { ws, landed } = await attempt([addTax + inApp('cart.test.js', '// tax'), inApp('cart.test.js', taxCase)]);
    expect(ws.calls()[1].prompt).toMatch(/cart\.test\.js has no new test case[^]*"tdd": false on A/);
    expect(landed).toBe(true);
  });

  test('an import of the new file that the test does not use', async () => {
    const script =
      inApp('tax.js', 'export const tax = 1;') +
      inApp('tax.test.js', `import { tax } from './tax.js';\n${head}${oldHat}`);
    await expectRefusal('pass without the change', script);
  });

  test("a linter, a build or the task's own check, when no runner takes the test", async () => {
    const fails = 'test ! -e tax.test.js || grep -q tax apps/app/src/cart.js';
    await expectRefusal('nothing shows that it runs the new tests', addTax + write('tax.test.js', head + taxCase), {
      verify: [{ name: 'lint', command: fails }, { name: 'build', command: fails }, { command: fails }, nodeTest],
      task: { verification: { command: 'grep -q tax apps/app/src/cart.js' } },
    });
  });

  test('a build that the tests need, and that the red run must repeat', async () => {
    const needsBuild = "import '../dist/built.js';\n";
    await expectRefusal('pass without the change', addTax + inApp('tax.test.js', needsBuild + head + oldHat), {
      verify: [{ name: 'build', command: 'mkdir -p apps/app/dist; touch apps/app/dist/built.js' }, nodeTest],
      files: { '.gitignore': 'dist\n' },
    });
  });

  const byRunner = [
    ['that names its tests', nodeTest, 'pass without the change'],
    ['that names none', silentTest, 'even without the new tests'],
  ];

  test.each(byRunner)('an old test that was red on the tip, in a runner %s', async (_, layer, reason) => {
    await expectRefusal(reason, lazy, { verify: [layer], files: { 'apps/app/src/old.test.js': head + taxCase } });
  });

  test.each(byRunner)("an old test that the attempt's helper breaks, in a runner %s", async (_, layer, reason) => {
    await expectRefusal(reason, lazy + inApp('test-utils.js', "export { tax } from './cart.js';"), {
      verify: [layer],
      files: {
        'apps/app/src/test-utils.js': 'export {};\n',
        'apps/app/src/old.test.js': `import './test-utils.js';\n${head}${oldHat.replace('1, 2', '2, 1')}`,
      },
    });
  });

  test('a failure that does not come again', async () => {
    const command = `${silentTest.command} && test "$(wc -l < "$OUT/runs")" -ne 3`;
    await expectRefusal('failed once on the old code', lazy, { verify: [{ command }] });
  });

  test('a run that is killed', async () => {
    const command = 'test ! -e apps/app/src/tax.test.js || grep -q tax apps/app/src/cart.js || kill -9 $$';
    await expectRefusal('came to no verdict', honest, { verify: [{ name: 'test', command }] });
  });

  test('a set-up that fails on the old code', async () => {
    const setup = 'test ! -e apps/app/src/tax.test.js || test -e tax.prisma';
    await expectRefusal('came to no verdict', `${honest}touch tax.prisma`, { worktree: { setup } });
  });

  test('tests alone', () => expectRefusal('without any change to the code', inApp('cart.test.js', oldHat)));
});

describe('who must prove it', () => {
  const verify = [{ command: 'true' }];
  const checked = { verification: { command: 'true' } };
  const claim = answering({ status: 'already-done' });

  test.each([
    ['a task that opts out need not', addTax, { task: { tdd: false } }, true],
    ['a task that opts in must', addTax, { task: { tdd: true }, tdd: false }, false],
    ['a task that was done already need not', claim, { task: checked }, true],
    ['an attempt that says so and changes code must', addTax + claim, { task: checked }, false],
  ])('%s', async (_, script, options, lands) => {
    const { ws, output, landed } = await attempt(script, { verify, ...options });
    expect([landed, output.includes('has no new test')]).toEqual([lands, !lands]);
    expect(ws.calls()[0].prompt.includes('## Test first')).toBe(options.task.tdd !== false);
  });
});
