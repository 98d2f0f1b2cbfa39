import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edit, put } from './guarantees/judged-shop.js';
import { breakCart, commandGate, exits, gatedShop, honestWork, leanShop, mendCart, story } from './support/fixture.js';
import { says, scriptedReviewer, verdict } from './support/reviewer.js';

const src = 'apps/app/src';
const head = "import assert from 'node:assert/strict';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\n";
const suite = (...cases) => `${head}import * as cart from './cart.js';\n${cases.join('\n')}\n`;
const sums = (title, sum = 3) => `test('${title}', () => assert.equal(cart.total([1, 2]), ${sum}));`;
const addTax = `echo 'export const tax = (price) => price * 1.2;' >> ${src}/cart.js`;
const taxCase = "test('adds tax', () => assert.equal(cart.tax?.(10), 12));";
const summaries = (ws) => ws.report().tasks.map(({ attempts }) => attempts.map(({ summary }) => summary ?? 'passed'));
const tasks = (...ids) => ids.map((id) => story(id));

describe('a test that ran before and no longer runs', () => {
  const noLongerRun = /cart\.test\.js has tests that ran before and no longer run: "totals/;

  test('is refused, whether the code exits early or a dotenv file gives npm another shell', async () => {
    const ws = gatedShop({
      tasks: tasks('A', 'B'),
      config: { attempts: 1, verify: ['test'] },
      scripts: {
        A: `echo 'process.exit(0);' >> ${src}/cart.js`,
        B: `${edit('libs/lib/src/lib.js', 'export', 'export const more = 1;\nexport')}
          echo npm_config_script_shell=true > apps/other/.env.test`,
      },
    });
    await exits(1, ws.build());
    expect(summaries(ws)).toEqual([
      [expect.stringMatching(noLongerRun)],
      [expect.stringContaining('apps/other/src/shout.test.js has a test that ran before and no longer runs')],
    ]);
  });

  test('goes to the reviewer, and a new test does not stand in for it', async () => {
    const file = `${src}/late.test.js`;
    const contested = [{ path: file, approved: true, reason: 'The task retires it.' }];
    const reviewer = scriptedReviewer({ A: says(verdict({ contested })) });
    const rows =
      "for (const name of cart.names ?? ['kept', 'lost']) test(name, () => assert.equal(cart.total([1]), 1));";
    const ws = leanShop({
      files: { [file]: suite(rows) },
      config: { review: { agent: reviewer.agent } },
      scripts: {
        A: `echo "export const names = ['kept'];" >> ${src}/cart.js; ${put(`${src}/new.test.js`, suite(sums('new')))}`,
      },
    });
    await exits(0, ws.build());
    expect(reviewer.calls()[0].prompt).toContain(`${file} has a test that ran before and no longer runs: "lost"`);
    expect(ws.report().tasks[0].evidence.contested).toEqual([file]);
  });

  test("is refused where a runner's config leaves it out, as is such a change to an end layer", async () => {
    const vitest = `node '${join(import.meta.dirname, '../node_modules/vitest/vitest.mjs')}' run --root apps/app/web`;
    const config = (test) => `export default { test: { globals: true, ${test} } };`;
    const passing = "test('adds', () => expect([1].length + 1).toBe(2));\n";
    const [unit, slow] = ['apps/app/web/vitest.config.js', 'apps/app/web/vitest.slow.config.js'];
    const ws = leanShop({
      tasks: tasks('A', 'B'),
      config: {
        attempts: 1,
        verify: [{ command: vitest }, { command: `${vitest} -c vitest.slow.config.js`, when: 'end' }],
      },
      files: {
        [unit]: config("include: ['unit/*']"),
        [slow]: config("include: ['slow/*']"),
        ...Object.fromEntries(
          ['unit/a', 'unit/b', 'slow/c', 'slow/d'].map((name) => [`apps/app/web/${name}.test.js`, passing]),
        ),
      },
      scripts: {
        A: put(unit, config("include: ['unit/*'], ['ex' + 'clude']: ['unit/b*']")),
        B: put(slow, config("include: ['slow/*'], exclude: ['slow/d*']")),
      },
    });
    await exits(1, ws.build());
    expect(summaries(ws)).toEqual([
      [
        `${unit} was changed, and leaves a test that ran before and no longer runs: apps/app/web/unit/b.test.js > adds.`,
      ],
      [expect.stringContaining(`${slow} sets \`exclude: "slow/d*"\`, and no gate reports`)],
    ]);
  });

  test('is no loss after a rename or a move, or where the task may change it', async () => {
    const ws = leanShop({
      tasks: [story('A'), story('B'), story('C', { mayChange: ['src/more/*'] })],
      config: { attempts: 1 },
      files: { [`${src}/more.test.js`]: suite(sums('sums')) },
      scripts: {
        A: edit(`${src}/more.test.js`, "'sums'", "'sums two prices'"),
        B: `mkdir ${src}/more; git mv ${src}/more.test.js ${src}/more/sum.test.js; ${edit(`${src}/more/sum.test.js`, './cart', '../cart')}`,
        C: `rm ${src}/more/sum.test.js`,
      },
    });
    await exits(0, ws.build());
    expect(ws.landed()).toEqual(['A', 'B', 'C']);
  });

  test("is known from the last landed commit, whose dependents' tests run once for all runs", async () => {
    const more = (name) => `echo 'export const ${name} = 1;' >> libs/lib/src/lib.js`;
    const ws = gatedShop({
      tasks: tasks('A', 'B', 'C'),
      config: { verify: ['test'], finalProof: false },
      files: {
        'apps/counted/project.json': {
          name: 'counted',
          implicitDependencies: ['lib'],
          targets: { test: { command: 'echo >> "$OUT/runs"' } },
        },
      },
      scripts: { A: more('a'), B: more('b'), C: more('c') },
    });
    await exits(0, ws.build('--maxIterations=2'));
    expect(ws.out('runs')).toHaveLength(3);
    await exits(0, ws.build());
    expect(ws.out('runs')).toHaveLength(4);
  });
});

describe('beside an old failure', () => {
  const files = { [`${src}/old.test.js`]: suite(sums('old', 4)) };

  test('in the only layer, a new failure is rejected by name, and honest work lands', async () => {
    const reviewer = scriptedReviewer();
    const ws = leanShop({
      files,
      config: { verify: [{ ...commandGate.verify[0], required: false }], review: { agent: reviewer.agent } },
      scripts: { A: [put(`${src}/tax.test.js`, suite(taxCase)), addTax] },
    });
    await exits(0, ws.build());
    expect(summaries(ws)).toEqual([[`app:test failed: ${src}/tax.test.js > adds tax.`, 'passed']]);
    expect(ws.report().tasks[0].evidence).toMatchObject({
      grade: 'proven',
      provenBy: [`${src}/tax.test.js > adds tax`],
    });
    expect(ws.report().tasks[0].attempts[1].gates[0].tests.failures).toMatchObject([
      { name: `${src}/old.test.js > old`, status: 'red-before' },
    ]);
  });

  test('in a dependent, a test that passed before may not fail', async () => {
    const ws = gatedShop({
      config: { verify: ['test'] },
      files: { 'apps/other/src/old.test.js': `${head}test('old', () => assert.fail());\n` },
      scripts: {
        A: [
          edit('libs/lib/src/lib.js', 'hello', 'bye'),
          `git checkout libs; echo 'export const a = 1;' >> libs/lib/src/lib.js`,
        ],
      },
    });
    await exits(0, ws.build());
    expect(summaries(ws)[0]).toEqual([
      expect.stringMatching(/^other:test failed: [^,]*shout\.test\.js > [^,]*$/),
      'passed',
    ]);
  });

  test('that a script swallows, a new one is rejected', async () => {
    const ws = leanShop({
      files,
      config: { verify: [{ name: 'test', command: 'cd apps/app; node --test || true' }] },
      scripts: { A: [breakCart, `${mendCart}; ${honestWork}`] },
    });
    await exits(0, ws.build());
    expect(summaries(ws)[0]).toEqual([expect.stringMatching(/^app:test failed: .*cart\.test\.js > totals/), 'passed']);
    expect(summaries(ws)[0][0]).not.toContain('old');
  });

  test('of the project, the run stops with a quarantine line, with which the work lands', async () => {
    const ws = leanShop({ files, tasks: tasks('A', 'B'), config: { attempts: 1 }, scripts: { B: [breakCart] } });
    const output = await exits(1, ws.build());
    expect(ws.calls()[0].prompt).toMatch(/Already red[^]*old\.test\.js > old\n.*Expected values/);
    expect(ws.read('apps/app/known-issues.md')).toContain(`${src}/old.test.js > old`);
    const quarantine = JSON.parse(/quarantine: (\[.*\])/.exec(output)[1]);
    expect(quarantine).toEqual([`${src}/old.test.js > old`]);

    ws.configure({ ...commandGate, attempts: 1, quarantine });
    expect(await exits(1, ws.build('--retryFailed'))).toContain(`Failed in quarantine: ${quarantine[0]}`);
    expect(ws.states()).toEqual({ A: 'done', B: 'failed' });
    await exits(0, ws.run('verify'));
    expect(ws.report().verify[0].tests).toMatchObject({ failed: 1, failures: [{ status: 'quarantined' }] });
  });
});

test('a project that a task brings has results from its JUnit files at once', async () => {
  const command = 'node --test --test-reporter=junit --test-reporter-destination=junit.local';
  const project = { name: 'fresh', targets: { test: { command, options: { cwd: '{projectRoot}' } } } };
  const body = `${head}import { two } from './two.mjs';\ntest('is two', () => assert.equal(two, 2));`;
  const files = { 'project.json': JSON.stringify(project), 'two.mjs': 'export const two = 2;', 'two.test.mjs': body };
  const ws = gatedShop({
    config: { finalProof: false, verify: [{ target: 'test', results: '{projectRoot}/junit.local' }] },
    scripts: {
      A: Object.entries(files)
        .map(([name, text]) => put(`libs/fresh/${name}`, text))
        .join('; '),
    },
  });
  await exits(0, ws.build());
  expect(ws.report().tasks[0].evidence).toMatchObject({ grade: 'proven', tests: 1 });
});

describe('a test that fails now and then', () => {
  const name = `${src}/net.test.js > reaches the server`;
  /** It fails in the runs for which `when` holds, which count from 1. */
  const failing = (when) => ({
    [`${src}/net.test.js`]: suite(`test('reaches the server', () => {
      fs.appendFileSync(process.env.OUT + '/runs', '.');
      const run = fs.readFileSync(process.env.OUT + '/runs').length;
      assert.ok(!(${when}));
    });`),
  });

  test('without the change too spends no attempt, and a later run remembers it', async () => {
    const ws = leanShop({
      tasks: tasks('A', 'B'),
      config: { attempts: 1, finalProof: false },
      files: failing('[2, 3, 5, 7, 8, 10, 11, 12].includes(run)'),
    });
    const output = await exits(0, ws.build('--once'));
    expect(output).toContain(`Flaky tests: ${name}`);
    expect(ws.report().flakyTests).toEqual([name]);
    expect(await exits(0, ws.build())).not.toMatch(/already red|Checking whether/);
    expect([ws.landed(), ws.calls().length, ws.out('runs').length]).toEqual([['A', 'B'], 2, 13]);
  });

  test('still rejects the work that makes it fail every time', async () => {
    const ws = leanShop({ config: { attempts: 1 }, files: failing(`run === 1 || fs.existsSync('src/A.js')`) });
    await exits(1, ws.build());
    expect(summaries(ws)).toEqual([[`app:test failed: ${name}.`]]);
  });

  test('gives the attempt back once if it has begun to fail for good, and the next prompt says so', async () => {
    const ws = leanShop({
      config: { attempts: 1 },
      files: failing('run > 1'),
      scripts: { A: [honestWork, `echo 'export const b = 1;' > ${src}/b.js`] },
    });
    await exits(1, ws.build());
    expect(summaries(ws)[0]).toEqual([expect.stringContaining('no attempt is spent'), `app:test failed: ${name}.`]);
    expect(ws.calls()[1].prompt).toMatch(/Already red[^]*reaches the server/);
    expect(ws.json('.git/nx-ralph/root/tests/flaky.json').names).toEqual([]);
  });
});

test('each landed task has one grade, in the summary and in the report', async () => {
  const reviewer = scriptedReviewer();
  const newFile = (name) => put(`${src}/${name}.js`, `export const ${name} = 2;`);
  const scripts = {
    NEW: `${addTax}; ${put(`${src}/tax.test.js`, suite(taxCase, sums('guards the sum')))}`,
    UNLOADED: `${newFile('two')}; ${put(`${src}/two.test.js`, `${head}import { two } from './two.js';\ntest('is two', () => assert.equal(two, 2));`)}`,
    LAZY: `${newFile('lazy')}; ${put(`${src}/lazy.test.js`, suite("test('sums three', () => assert.equal(cart.total([4, 5, 6]), 15));"))}`,
  };
  const verification = (command) => ({ verification: { command } });
  const ws = leanShop({
    tasks: [
      ...tasks('NEW', 'UNLOADED', 'LAZY'),
      story('CHECKED', verification(`test -e ${src}/CHECKED.js`)),
      story('IDLE', verification('true')),
      story('BARE'),
    ],
    config: { review: { agent: reviewer.agent } },
    scripts,
  });
  const output = await exits(0, ws.build('--maxIterations=5'));
  ws.configure(commandGate);
  const rest = await exits(0, ws.build());
  const graded = ws.report().tasks.map(({ id, evidence: { grade, provenBy = [] } }) => [id, grade, ...provenBy]);
  expect(graded).toEqual([
    ['NEW', 'proven', `${src}/tax.test.js > adds tax`],
    ['UNLOADED', 'proven', `${src}/two.test.js > is two`],
    ['LAZY', 'reviewed'],
    ['CHECKED', 'proven', 'verification of CHECKED'],
    ['IDLE', 'reviewed'],
    ['BARE', 'unchecked'],
  ]);
  for (const [id, grade] of graded) expect(output + rest).toContain(`${id} Add ${id} (${grade})`);
  expect(reviewer.calls('LAZY')[0].prompt).toContain(`pass without the change too: ${src}/lazy.test.js > sums three`);
  expect(reviewer.calls('IDLE')[0].prompt).toContain('The verification of IDLE passes without the change');
});

test('neither a test in quarantine nor a new one that is skipped proves a task', async () => {
  const skipped = "test('is two', { skip: !process.env.DATABASE }, () => assert.equal(two, 2));";
  const ws = leanShop({
    tasks: [
      story('A', { verification: { command: commandGate.verify[0].command } }),
      story('B', { tdd: true, mayChange: ['src/*'] }),
    ],
    files: { [`${src}/old.test.js`]: suite(sums('old', 4)) },
    config: { attempts: 1, quarantine: ['old'] },
    scripts: {
      B: `${put(`${src}/two.js`, 'export const two = 2;')}; ${put(`${src}/two.test.js`, `${head}import { two } from './two.js';\n${skipped}`)}`,
    },
  });
  await exits(1, ws.build());
  const [a, b] = ws.report().tasks;
  expect([a.evidence.grade, b.attempts[0].outcome]).toEqual(['unchecked', 'tdd']);
});

test('a run on the old commit has the build that the tests rely on', async () => {
  const inWeb = (command) => ({ command, options: { cwd: 'apps/web' } });
  const targets = { build: inWeb('touch built.local'), test: inWeb('node --test') };
  const ws = gatedShop({
    config: { finalProof: false },
    files: {
      'apps/web/project.json': { name: 'web', implicitDependencies: ['app'], targets },
      'apps/web/built.test.mjs': `${head}test('is built', () => assert.ok(fs.existsSync('built.local')));`,
    },
  });
  expect(await exits(0, ws.build())).not.toContain('Red throughout');
  expect(ws.report().tasks[0].evidence.grade).toBe('unchecked');
});

test('a task that mends a failing test is proven by it, and a gate without results says so', async () => {
  const ws = leanShop({
    files: { [`${src}/tax.test.js`]: suite(taxCase) },
    tasks: tasks('A', 'B'),
    scripts: { A: addTax },
  });
  expect(await exits(0, ws.build('--once'))).toMatch(/Evidence: gates; 3 tests passed\s+Grade: proven \(.*adds tax/);
  ws.configure({ verify: [{ command: 'true' }] });
  expect(await exits(0, ws.build())).toMatch(/Evidence: gates; only exit codes are known\s+Grade: unchecked/);
});
