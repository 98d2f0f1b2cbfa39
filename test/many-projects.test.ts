import { expect, test } from 'vitest';
import { exits, leanShop, pause, shop, story } from './support/fixture.js';
import { runExecutor } from './support/without-nx.js';

const work = 'echo done > "$RALPH_TASK_ID.txt"';
const meet = (id) =>
  `touch "$OUT/here-$RALPH_TASK_ID"; until [ -e "$OUT/here-${id}" ] || [ ! -d "$OUT" ]; do sleep 0.05; done`;
const roots = { app: 'apps/app', other: 'apps/other', lib: 'libs/lib' };

/** `app` and `other` depend on `lib`. */
function monorepo(backlogs, { config, scripts } = {}) {
  return leanShop({
    tasks: null,
    config: { verify: [{ command: 'true' }], ...config },
    scripts: { default: work, ...scripts },
    files: Object.fromEntries(
      Object.entries(backlogs).map(([name, userStories]) => [`${roots[name]}/prd.json`, { userStories }]),
    ),
  });
}

const buildAll = (ws, ...flags) => ws.nx(['run-many', '-t', 'ralph-build', '--output-style=stream', ...flags]);

test('one command builds the library first, then both apps at once, onto one branch, in spite of a failed task', async () => {
  const ws = monorepo(
    {
      lib: [story('L1'), story('L2'), story('L3', { dependsOn: ['other:O1'] })],
      app: [story('A1'), story('A2', { dependsOn: ['other:O2'] }), story('A3', { dependsOn: ['lib:L2'] })],
      other: [story('O1'), story('O2', { dependsOn: ['app:A1', 'lib:L3'] })],
    },
    { config: { attempts: 1 }, scripts: { L2: 'true', A1: `${meet('O1')}; ${work}`, O1: `${meet('A1')}; ${work}` } },
  );
  const output = await exits(1, buildAll(ws));
  const order = ws.landed();
  expect([order[0], order.slice(-2), order.toSorted()], output).toEqual([
    'L1',
    ['O2', 'A2'],
    ['A1', 'A2', 'L1', 'L3', 'O1', 'O2'],
  ]);
  expect(ws.git('branch', '--format=%(refname:short)')).toBe('main\nralph/lib');
  expect([ws.states('app'), ws.git('status', '--short')]).toEqual([{ A1: 'done', A2: 'done', A3: 'blocked' }, '']);
  expect(output).toContain('It needs lib:L2, which is not done.');
});

test('a build that holds the only place of Nx runs the one that it waits for, and the cost limit is for all together', async () => {
  const costly = `${work}; echo '{ "costUsd": 2 }' > "$RALPH_USAGE"`;
  const ws = monorepo(
    {
      lib: [story('L1', { dependsOn: ['app:A1'] }), story('L2', { dependsOn: ['L1'] })],
      app: [story('A1'), story('A2', { dependsOn: ['lib:L2'] })],
    },
    { config: { limits: { costUsd: 5 } }, scripts: { default: costly } },
  );
  const output = await exits(1, buildAll(ws, '--parallel=1'));
  expect(ws.landed(), output).toEqual(['A1', 'L1', 'L2']);
  expect(output).toMatch(/Nx has not started the build of (app|lib), so it runs here/);
  expect(output).toContain('The cost limit of $5 is reached by all projects together');
});

test("alone, a project does what it can, and names the other project's task that it needs", async () => {
  const ws = monorepo({ lib: [story('L1')], app: [story('A1', { dependsOn: ['lib:L1'] }), story('A2')] });
  expect(await exits(1, ws.build('--task=A1'))).toContain('A1 depends on lib:L1, which is not done.');
  expect(await exits(1, ws.build())).toContain('Next: build lib:L1 first');
  await exits(0, runExecutor(ws, 'build', { project: 'lib' }));
  await exits(0, ws.build());
  expect(ws.landed()).toEqual(['A2', 'L1', 'A1']);

  for (const [dependency, message] of [
    ['lbi:L1', 'the workspace has no project lbi. Did you mean "lib"?'],
    ['lib:L11', 'which is not in libs/lib/prd.json. Did you mean "L1"?'],
    ['other:O1', 'but other has no backlog.'],
    ['lib:L2', 'cycle: app:A9 → lib:L2 → app:A9.'],
  ]) {
    ws.write({
      'apps/app/prd.json': { userStories: [story('A9', { dependsOn: [dependency] })] },
      'libs/lib/prd.json': { userStories: [story('L1'), story('L2', { dependsOn: ['app:A9'] })] },
    });
    expect(await exits(1, ws.build())).toContain(message);
  }
  expect(ws.calls()).toHaveLength(3);
});

test("a run clears up after another project's that was killed beside it, and loses none of its work", async () => {
  const ws = monorepo(
    { app: [story('A1')], other: [story('O1'), story('O2')] },
    { scripts: { A1: [`echo half > half.txt; ${pause('app')}`, work], O1: `${pause('other')}; ${work}` } },
  );
  const app = ws.build();
  await ws.waitFor('app', app);
  const other = runExecutor(ws, 'build', { project: 'other' });
  await ws.waitFor('other', other);
  app.kill('SIGKILL');
  await app;
  ws.signal('other-go');
  expect(await exits(0, other)).toContain('An attempt at app:A1 was interrupted. Its work is kept');
  await exits(0, ws.build());
  expect([ws.landed(), ws.read('half.txt')]).toEqual([['O1', 'O2', 'A1'], 'half\n']);
});

test("a task that breaks a dependent project in another language is rejected with that project's failure", async () => {
  const check =
    "import json, unittest\n\nclass Rates(unittest.TestCase):\n    def test_vat(self):\n        self.assertEqual(json.load(open('../../libs/lib/rates.json'))['vat'], 19)\n";
  const ws = leanShop({
    tasks: null,
    config: {
      verify: [{ command: 'true' }],
      projects: { api: { verify: [{ name: 'unittest', command: 'cd services/api && python3 -B -m unittest' }] } },
    },
    files: {
      'libs/lib/prd.json': { userStories: [story('L1')] },
      'libs/lib/rates.json': { vat: 19 },
      'services/api/project.json': { name: 'api', implicitDependencies: ['lib'] },
      'services/api/test_rates.py': check,
    },
    scripts: {
      L1: [`echo '{ "vat": 7 }' > libs/lib/rates.json`, `echo '{ "vat": 19, "low": 7 }' > libs/lib/rates.json`],
    },
  });
  await exits(0, runExecutor(ws, 'build', { project: 'lib' }));
  expect(ws.calls()[1].prompt).toMatch(/api:unittest failed[^]*7 != 19/);
});

test('a repository whose root is its only project is built and verified through its Nx target', async () => {
  const targets = { test: { command: '! test -e broken.txt' } };
  const ws = shop({
    tasks: null,
    files: {
      apps: null,
      libs: null,
      'project.json': { name: 'solo', targets },
      'prd.json': { userStories: [story('A')] },
    },
    scripts: { A: ['touch broken.txt', 'mv broken.txt fine.txt'] },
  });
  await exits(0, buildAll(ws));
  expect([ws.landed(), ws.calls()[1].prompt]).toEqual([['A'], expect.stringContaining('solo:test failed')]);
  await exits(0, ws.nx(['run', 'solo:ralph-verify']));
});
