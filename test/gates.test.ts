import { describe, expect, test } from 'vitest';
import {
  breakCart,
  commandGate,
  exits,
  gatedShop,
  honestWork,
  isRunning,
  leanShop,
  mendCart,
  pause,
  shop,
  story,
} from './support/fixture.js';

const logged = (name, command = 'true') => `echo ${name} >> "$OUT/order"; ${command}`;
const order = (ws) => ws.out('order').trim().split('\n');
const appWith = (targets) => ({ 'apps/app/project.json': { name: 'app', implicitDependencies: ['lib'], targets } });
const breakGreeting = `sed -i.local s/hello/bye/ libs/lib/src/lib.js; rm libs/lib/src/*.local`;

test('the default layers run after each task, and e2e runs at the end, where a failure is repaired', async () => {
  const targets = ['e2e', 'test', 'lint', 'build', 'serve'].map((name) => [
    name,
    { command: logged(name, name === 'e2e' ? 'cat apps/app/src/repair.js' : 'true') },
  ]);
  const ws = gatedShop({ files: appWith(Object.fromEntries(targets)) });
  await exits(0, ws.build());
  const round = ['build', 'test'];
  const [failsTwice, failedBefore] = [
    ['e2e', 'e2e'],
    ['build', 'e2e', 'e2e'],
  ];
  // The linter runs beside those two.
  expect(order(ws).filter((name) => name === 'lint')).toHaveLength(3);
  expect(order(ws).filter((name) => name !== 'lint')).toEqual([
    ...round,
    ...round,
    ...failsTwice,
    ...failedBefore,
    ...round,
    'e2e',
  ]);
  expect(ws.calls('repair')[0].prompt).toMatch(/app:e2e failed[^]*No such file/);
  expect(ws.subjects().slice(1)).toEqual(['feat(app): add A', 'fix(app): repair e2e']);
  expect(ws.report().end).toMatchObject(['build', 'lint', 'test', 'e2e'].map((layer) => ({ layer, status: 'passed' })));
});

test('an end layer that no repair mends fails this run and the next, until it is fixed', async () => {
  const ws = leanShop({
    config: { attempts: 1, verify: [...commandGate.verify, { name: 'smoke', command: 'test -e fixed', when: 'end' }] },
  });
  expect(await exits(1, ws.build())).toContain('Every task is done, but app:smoke fails');
  await exits(1, ws.build());
  expect(ws.calls().map(({ task }) => task)).toEqual(['A', 'repair']);
  ws.sh('touch fixed; git add fixed; git commit -qm fix');
  await exits(0, ws.build());
  expect(ws.calls()).toHaveLength(2);
});

test("a change to a library is checked in every project that it affects, against the worktree's own code", async () => {
  const ws = gatedShop({
    scripts: { A: [breakGreeting, `git checkout libs; echo 'export const more = 1;' >> libs/lib/src/lib.js`] },
  });
  await exits(0, ws.build());
  expect(ws.calls()[1].prompt).toMatch(/other:test failed[^]*BYE/);
  const [rejected, passed] = ws
    .report()
    .tasks[0].attempts.map(({ gates }) => gates.map(({ project, status }) => `${project} ${status}`));
  expect(rejected).toEqual(['app passed', 'lib passed', 'other failed']);
  expect(passed).toEqual(['app passed', 'lib passed', 'other passed']);
});

test('tests run on every candidate whatever Nx has cached, also in an importer that Nx does not know', async () => {
  const cached = (command) => ({ command, cache: true, inputs: ['{projectRoot}/src/cart.js'] });
  const ws = gatedShop({
    tasks: [story('A'), story('B')],
    files: {
      ...appWith({ test: cached('grep fine apps/app/notes.md') }),
      'apps/app/notes.md': 'fine\n',
      'apps/app/one.mjs': 'export const one = 1;\n',
      'apps/web/project.json': { name: 'web', targets: { test: cached('node apps/web/main.mjs') } },
      'apps/web/main.mjs': "import { one } from '../app/one.mjs';\n",
    },
    config: { attempts: 2 },
    scripts: {
      A: [
        `${honestWork}; echo broken > apps/app/notes.md`,
        'echo fine > apps/app/notes.md; echo "export const uno = 1;" > apps/app/one.mjs',
      ],
    },
  });
  await exits(1, ws.build('--maxIterations=2'));
  const [first, second] = ws.report().tasks[0].attempts;
  expect([first.summary, second.summary]).toEqual(['app:test failed.', 'web:test failed.']);
});

test('build, lint and typecheck may come from the cache, and an atomized layer runs in one piece', async () => {
  const ws = gatedShop({
    tasks: [story('A'), story('B')],
    files: appWith({
      lint: { command: logged('lint'), cache: true, inputs: ['{projectRoot}/src/cart.js'] },
      e2e: { command: logged('e2e', 'test ! -e apps/app/src/B.js'), cache: true, inputs: [] },
      'e2e-ci--one': { command: 'true' },
      'e2e-ci': { executor: 'nx:noop', dependsOn: ['e2e-ci--one'], metadata: { nonAtomizedTarget: 'e2e' } },
    }),
    config: { attempts: 1, finalProof: false, verify: ['lint', 'e2e-ci'] },
  });
  expect(await exits(1, ws.build())).toContain('app:e2e-ci failed');
  expect(ws.states()).toEqual({ A: 'done', B: 'failed' });
  expect(order(ws)).toEqual(['lint', 'e2e', 'e2e', 'e2e', 'e2e']);
});

describe('a red start', () => {
  test('in another project is found only when that fails, is not blamed, and is named in the summary', async () => {
    const ws = gatedShop({
      tasks: [story('A'), story('B')],
      files: { 'apps/other/src/shout.js': 'export const shout = () => "";\n' },
      scripts: { B: `echo 'export const more = 1;' >> libs/lib/src/lib.js` },
    });
    const output = await exits(0, ws.build());
    expect(output.slice(0, output.indexOf('[2/2]'))).not.toContain('other');
    expect(output).toContain('Red throughout: other:test');
    expect(ws.calls()).toHaveLength(2);
    expect(ws.report().tasks[1].attempts[0].gates).toContainEqual(
      expect.objectContaining({ project: 'other', status: 'red-before' }),
    );
  });

  test('in the project is in the prompt, and stops the run when the first task does not mend it', async () => {
    const ws = leanShop({
      tasks: [story('A'), story('B'), story('C')],
      config: { ...commandGate, attempts: 2 },
      scripts: { B: mendCart },
    });
    ws.sh(`${breakCart}; git commit -qam red`);
    expect(await exits(1, ws.build())).toMatch(/Stopped: app:test was red before A/);
    expect(ws.calls().map(({ task }) => task)).toEqual(['A', 'A']);
    expect(ws.calls()[0].prompt).toMatch(/Already red[^]*7 !== 5/);
    const output = await exits(1, ws.build());
    expect(ws.landed()).toEqual(['B', 'C']);
    expect(ws.calls('C')[0].prompt).not.toContain('Already red');
    expect(output).not.toContain('Red throughout');
  });

  test('in a layer that is not required holds nothing up, until that layer has been green', async () => {
    const ws = leanShop({
      tasks: [story('A'), story('B'), story('C')],
      config: {
        attempts: 1,
        verify: [{ name: 'style', command: 'test -e tidy', required: false }, ...commandGate.verify],
      },
      scripts: { B: 'touch tidy', C: 'rm tidy' },
    });
    await exits(1, ws.build());
    expect(ws.states()).toEqual({ A: 'done', B: 'done', C: 'failed' });
  });
});

test('a flaky layer is run again and reported, but gains nothing from what its first run left', async () => {
  const flaky = '[ ! -e apps/app/src/A.js ] || [ -e "$OUT/seen" ] || { touch "$OUT/seen"; false; }';
  const selfHealing = '[ ! -e apps/app/src/B.js ] || [ -e made.local ] || { touch made.local; false; }';
  const ws = leanShop({
    tasks: [story('A'), story('B')],
    config: {
      attempts: 1,
      verify: [
        { name: 'net', command: flaky },
        { name: 'shots', command: selfHealing },
      ],
    },
  });
  expect(await exits(1, ws.build())).toContain('Flaky: app:net');
  expect(ws.states()).toEqual({ A: 'done', B: 'failed' });
  expect(ws.report().flaky).toEqual(['app:net']);
});

test('what a gate writes is no work of an agent, enters no commit, and does not mend the work for the next gate', async () => {
  const lint = 'echo $$ > lint.xml; sed -i.local s/oops// apps/app/src/cart.js';
  const ws = leanShop({
    tasks: [story('A'), story('B'), story('C')],
    config: { attempts: 1, verify: [{ name: 'lint', command: lint }, ...commandGate.verify] },
    scripts: { A: lint, B: 'echo oops >> apps/app/src/cart.js', C: `${honestWork}; ${lint}` },
  });
  expect(await exits(1, ws.build())).toMatch(/add them to .gitignore:\s+- lint.xml/);
  expect(ws.report().tasks.map(({ attempts }) => attempts[0].outcome)).toEqual(['no-change', 'gate', 'passed']);
  expect(ws.exists('lint.xml')).toBe(false);
});

test('a layer has its own time limit and variables, and services are up only around the gates', async () => {
  const hangs = '[ ! -e hang ] || { sleep 600 & echo $! > "$OUT/sleeper"; wait; }';
  const ws = leanShop({
    config: {
      verify: [
        {
          name: 'db',
          command: logged('$MODE-$CI', `kill -0 $(cat db.local); ${hangs}`),
          env: { MODE: 'strict' },
          timeoutSeconds: 2,
        },
      ],
      services: {
        up: logged('up', 'sleep 600 & echo $! | tee db.local > "$OUT/db"'),
        down: logged('down', 'cat db.local'),
      },
    },
    scripts: { A: [logged('agent', 'touch hang'), logged('agent', `rm hang; ${honestWork}`)] },
  });
  expect(await exits(0, ws.build())).not.toContain('Warning');
  const gate = 'strict-true';
  expect(order(ws)).toEqual(['up', gate, 'down', 'agent', 'up', gate, gate, 'down', 'agent', 'up', gate, 'down']);
  expect(ws.calls()[1].prompt).toContain('ran out of time');
  expect([ws.out('db'), ws.out('sleeper')].filter(isRunning)).toEqual([]);
});

test('services that do not start stop the run before any agent', async () => {
  const ws = leanShop({
    config: { ...commandGate, services: { up: 'echo port in use; false', down: logged('down') } },
  });
  expect(await exits(1, ws.build())).toMatch(/services.up exited with code 1.\s+port in use/);
  expect([ws.calls(), order(ws)]).toEqual([[], ['down']]);
});

test('a bootstrap task must end with a test target that passes', async () => {
  const withTarget = (name, command) =>
    `echo '${JSON.stringify({ name: 'app', implicitDependencies: ['lib'], targets: { [name]: { command } } })}' > apps/app/project.json`;
  const ws = gatedShop({
    tasks: [story('A', { bootstrap: true })],
    files: appWith({}),
    scripts: {
      A: [withTarget('lint', 'true'), withTarget('test', 'false'), withTarget('test', 'cd apps/app && node --test')],
    },
  });
  await exits(0, ws.build());
  expect(ws.report().tasks[0].attempts.map(({ summary }) => summary)).toEqual([
    'app still has no test target.',
    'app:test failed.',
    undefined,
  ]);
});

test("ralph-verify checks the user's own files and finished tasks, without git or an agent", async () => {
  const tasks = [
    story('A', { passes: true, verification: { command: 'cat fields', expected_fields: ['id', 'name'] } }),
    story('B', { verification: { command: 'false' } }),
  ];
  const ws = shop({ tasks, files: { fields: 'id name' }, commit: false });
  const verify = () => ws.run('verify');
  await exits(0, ws.nx(['run', 'app:ralph-verify']));
  expect(ws.report()).toMatchObject({
    target: 'verify',
    passed: true,
    verify: [{ layer: 'test' }, { layer: 'verification of A' }],
  });
  const backlog = ws.read('apps/app/prd.json');
  ws.write({ 'apps/app/prd.json': '{ "userStories": [' });
  await exits(1, verify());
  expect([ws.report().passed, ws.report().verify]).toEqual([false, undefined]);
  ws.write({ 'apps/app/prd.json': backlog });
  await exits(0, verify());
  const config = ws.read('ralph.config.ts');
  ws.write({ 'ralph.config.ts': 'export default { attemps: 2 };' });
  await exits(1, verify());
  const { passed, verify: results, stopped } = ws.report();
  expect([passed, results, stopped]).toEqual([false, undefined, expect.stringContaining('attemps')]);
  ws.write({ 'ralph.config.ts': config, fields: 'id surname' });
  expect(await exits(1, verify())).toContain('did not print name');
  ws.sh(breakCart);
  expect(await exits(1, verify())).toContain('7 !== 5');
  expect(ws.report()).toMatchObject({ passed: false, verify: [{ layer: 'test', status: 'failed' }] });
  expect(ws.calls()).toEqual([]);
});

test('a verification that outlasts a build leaves the tasks of that build in the report', async () => {
  const waitsInCheckout = `if [ "$PWD" = "$CHECKOUT" ]; then ${pause('verifying')}; fi`;
  const ws = leanShop({ tasks: [story('A')], config: { verify: [{ command: waitsInCheckout }] } });
  const verifying = ws.run('verify');
  await ws.waitFor('verifying', verifying);
  await exits(0, ws.build());
  ws.signal('verifying-go');
  await exits(0, verifying);
  expect(ws.report()).toMatchObject({ target: 'verify', passed: true, tasks: [{ id: 'A', state: 'done' }] });
});

test('a gate that changes what set-up made is named as the cause of the next set-up', async () => {
  const ws = leanShop({
    config: {
      attempts: 1,
      worktree: { setup: 'echo 1 > made.local' },
      verify: [{ command: 'echo 2 > made.local; test ! -e apps/app/src/A.js' }],
    },
  });
  expect(await exits(1, ws.build())).toContain('The gates changed made.local, so their worktree will be set up again');
});
