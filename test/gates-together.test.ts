import { describe, expect, test } from 'vitest';
import { edit, put } from './guarantees/judged-shop.js';
import { breakCart, exits, gatedShop, honestWork, leanShop, story } from './support/fixture.js';

/** A target that notes its name, and the temp folder that the sandbox has made for its start of Nx. */
const noting = (name, command = 'true', more = {}) => ({
  command: `echo "$TMPDIR ${name}" >> "$OUT/runs"; ${command}`,
  ...more,
});
const appWith = (targets) => ({ 'apps/app/project.json': { name: 'app', targets } });
const agentBegins = 'echo "agent$$ agent" >> "$OUT/runs"';

/** For each start of Nx, and each agent, the names that it has noted. */
function starts(ws) {
  const byProcess = new Map();
  for (const [id, name] of ws
    .out('runs')
    .trim()
    .split('\n')
    .map((line) => line.split(' ')))
    byProcess.set(id, [...(byProcess.get(id) ?? []), name]);
  return [...byProcess.values()].map((names) => names.sort().join(' '));
}

const head = "import assert from 'node:assert/strict';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\n";
const testOf = (name, check = 'cart.total([1]), 1') =>
  `${head}import * as cart from './cart.js';\ntest('${name}', () => {
    fs.appendFileSync(process.env.OUT + '/runs', \`\${process.env.TMPDIR} ${name}\\n\`);
    assert.equal(${check});\n});\n`;
const withTests = (more) => ({
  'apps/app/src/cart.test.js': testOf('one'),
  'apps/app/src/other.test.js': testOf('two', 'cart.total([]), 0'),
  ...appWith({ lint: noting('lint'), test: { command: 'cd apps/app && node --test' }, ...more }),
});

test('an ordinary task makes one graph, and starts Nx once for its gates and once for the old code', async () => {
  const plugin = `import fs from 'node:fs';
  export const name = 'graph';
  export const createNodesV2 = ['nx.json', (_, __, { workspaceRoot }) => {
    if (workspaceRoot.endsWith('-gates')) fs.appendFileSync(process.env.OUT + '/runs', 'graph' + process.pid + ' graph\\n');
    return [];
  }];`;
  const cached = { cache: true, inputs: ['{projectRoot}/src/cart.js'] };
  const ws = gatedShop({
    config: { finalProof: false },
    files: {
      'nx.json': { plugins: ['./graph.js'], analytics: false, neverConnectToCloud: true },
      'graph.js': plugin,
      // Nx 22 finds no local plugin without it.
      'tsconfig.base.json': { compilerOptions: {} },
      ...withTests({ build: noting('build', 'true', cached), typecheck: noting('typecheck') }),
    },
    scripts: {
      A: `${agentBegins}; echo 'export const tax = () => 2;' >> apps/app/src/cart.js
        echo "test('taxes', () => assert.equal(cart.tax?.(), 2));" >> apps/app/src/cart.test.js`,
    },
  });
  expect(await exits(0, ws.build())).toContain('Grade: proven');
  const gates = 'build lint one two typecheck';
  // On the old code the build is the tip's, which the cache has.
  expect(starts(ws)).toEqual(['graph', gates, 'agent', 'graph', gates, 'one']);
});

test('a plugin is isolated while it makes a graph, and a task is not told otherwise', async () => {
  const plugin = `import fs from 'node:fs';
  const note = (step) => {
    const place = process.argv[1].includes('plugin-worker') ? 'worker' : 'Nx';
    if (process.cwd().endsWith('-gates')) fs.appendFileSync(process.env.OUT + '/steps', step + ' in ' + place + '\\n');
    return [];
  };
  export const name = 'noting';
  export const createNodesV2 = ['nx.json', () => note('graph')];
  export const preTasksExecution = () => void note('hook');`;
  const ws = gatedShop({
    config: { finalProof: false },
    files: {
      'nx.json': { plugins: ['./noting.js'], analytics: false, neverConnectToCloud: true },
      'noting.js': plugin,
      'tsconfig.base.json': { compilerOptions: {} },
      ...appWith({ lint: { command: 'test -z "$NX_ISOLATE_PLUGINS"' } }),
    },
  });
  delete ws.env.NX_ISOLATE_PLUGINS;
  await exits(0, ws.build());
  expect(ws.out('steps')).toBe('graph in worker\nhook in Nx\n'.repeat(2));
});

test('tests wait for their build and never come from the cache, not even in an Nx that they start', async () => {
  const cached = { cache: true, inputs: [] };
  const ws = gatedShop({
    config: { finalProof: false, verify: [['test', 'build'], 'lint'] },
    files: appWith({
      build: noting('build', 'sleep 1; touch built.local', { ...cached, outputs: ['{workspaceRoot}/built.local'] }),
      test: noting('test', 'test -e built.local && test -z "$NX_FORCE_REUSE_CACHED_GRAPH" && nx run app:unit', cached),
      unit: noting('unit', 'true', cached),
      lint: noting('lint'),
    }),
  });
  expect(await exits(0, ws.build())).not.toContain('laky');
  expect(starts(ws)).toEqual(['build test unit', 'lint', 'test unit', 'lint']);
});

test('the commands of a nested list run side by side, in a build and in ralph-verify', async () => {
  const meets = (own, other) => ({
    name: own,
    command: `touch ${own}.local; until [ -e ${other}.local ]; do sleep 0.05; done`,
    timeoutSeconds: 60,
  });
  const ws = leanShop({ config: { verify: [[meets('a', 'b'), meets('b', 'a')], { command: 'test -e a.local' }] } });
  expect(await exits(0, ws.build())).not.toContain('laky');
  const verified = await exits(0, ws.nx(['run-many', '-t', 'ralph-verify', '-p', 'app,lib', '--output-style=static']));
  expect(verified).not.toContain('laky');
  // The second project takes both results from the first.
  expect(verified.match(/✔ [ab] .*cached/g)).toHaveLength(2);
});

test('a compiler and a linter run once, and one retry learns of both and of nothing that they blocked', async () => {
  const failing = (name) => noting(name, `! grep -s oops apps/app/src/A.js || { echo ${name} objects; false; }`);
  const ws = gatedShop({
    config: { attempts: 1 },
    files: appWith({ build: failing('build'), lint: failing('lint'), test: noting('test') }),
    scripts: { A: 'echo oops > apps/app/src/A.js' },
  });
  await exits(1, ws.build());
  expect(starts(ws)).toEqual(['build lint test', 'build lint']);
  const [{ summary, gates }] = ws.report().tasks[0].attempts;
  expect(summary).toBe('app:build, app:lint failed.');
  expect(gates.map(({ output }) => output.match(/^\w+ objects$/gm))).toEqual([['build objects'], ['lint objects']]);
});

test("a dependent's build that has passed before fails the attempt at once, and its error is told once", async () => {
  const build = noting('build', '! grep -s oops apps/app/src/B.js || { echo build objects; false; }');
  const afterBuild = { command: 'true', dependsOn: ['build'] };
  const targets = { build, typecheck: afterBuild, test: afterBuild };
  const ws = gatedShop({
    config: { attempts: 2, finalProof: false },
    tasks: [story('A'), story('B')],
    files: { 'apps/other/project.json': { name: 'other', implicitDependencies: ['app'], targets } },
    scripts: { B: [`${agentBegins}; echo oops > apps/app/src/B.js`, `${agentBegins}; echo fine > apps/app/src/B.js`] },
  });
  await exits(0, ws.build());
  expect(starts(ws).slice(-4)).toEqual(['agent', 'build', 'agent', 'build']);
  expect(ws.calls('B')[1].prompt.match(/^build objects$/gm)).toHaveLength(1);
});

test('a linter that mends the work does not help the tests that run beside it', async () => {
  const ws = gatedShop({
    config: { attempts: 1 },
    files: appWith({
      lint: { command: 'if [ -e apps/app/src/A.js ]; then echo fine > apps/app/src/A.js; fi; touch linted.local' },
      test: { command: 'until [ -e linted.local ]; do sleep 0.05; done; ! grep -s oops apps/app/src/A.js' },
    }),
    scripts: { A: 'echo oops > apps/app/src/A.js' },
  });
  expect(await exits(1, ws.build())).toContain('One of them changed files of the work, so they now run one by one');
  expect(ws.report().tasks[0].attempts[0].summary).toBe('app:test failed.');
});

test('a layer that hangs beside others is found, and only that one is blamed', async () => {
  const ws = gatedShop({
    config: { attempts: 1, verify: [['lint', 'test'].map((target) => ({ target, timeoutSeconds: 20 }))] },
    files: appWith({ lint: { command: 'true' }, test: noting('test', '[ ! -e apps/app/src/A.js ] || sleep 600') }),
  });
  await exits(1, ws.build());
  expect(ws.report().tasks[0].attempts[0].summary).toBe('app:test failed.');
  expect(starts(ws)).toEqual(['test', 'test', 'test']);
});

describe('a failed test', () => {
  const fails = (condition) => testOf('new', `${condition}, false`);

  test('runs again without the other files', async () => {
    const ws = gatedShop({
      config: { attempts: 1 },
      files: withTests(),
      scripts: { A: put('apps/app/src/new.test.js', fails('cart.total([1]) > 0')) },
    });
    await exits(1, ws.build());
    expect(starts(ws)).toEqual(['lint one two', 'lint new one two', 'new']);
  });

  test('that passes only alone is not taken for flaky', async () => {
    const ws = leanShop({
      config: {
        attempts: 1,
        verify: [{ name: 'test', command: 'rm -f left.local; node --test --test-concurrency=1 apps/app' }],
      },
      scripts: {
        A: `${put('apps/app/src/a.test.js', testOf('leaves', "fs.writeFileSync('left.local', ''), cart.none"))}
          ${put('apps/app/src/new.test.js', fails("fs.existsSync('left.local')"))}`,
      },
    });
    expect(await exits(1, ws.build())).not.toContain('laky');
    expect(ws.out('runs').match(/\w+$/gm)).toEqual(['leaves', 'new', 'new', 'leaves', 'new']);
  });
});

test('a changed test first runs alone as it was, and the terminal says so', async () => {
  const ws = gatedShop({
    config: { finalProof: false },
    files: withTests(),
    scripts: {
      A: `${honestWork}; ${edit('apps/app/src/cart.test.js', "test('one'", "const first = cart.total([]);\ntest('one'")}`,
    },
  });
  expect(await exits(0, ws.build())).toMatch(/test \(app\) passed with the old tests/);
  expect(starts(ws)).toEqual(['lint one two', 'one', 'lint one two']);
});

test('an edited table that tests import is tried with those tests', async () => {
  const ws = leanShop({
    config: { attempts: 1 },
    files: {
      'apps/app/test/cases.js': 'export const sum = 3;\n',
      'apps/app/src/cart.test.js': `import { sum } from '../test/cases.js';\n${testOf('one', 'cart.total([1, 2]), sum')}`,
    },
    scripts: { A: `${breakCart}; ${edit('apps/app/test/cases.js', '3', '7')}` },
  });
  expect(await exits(1, ws.build())).toContain('cases.js was changed, and the gates pass only with that change');
});

test('a later run does not check again what has passed, until a gate fails or someone else commits', async () => {
  const ws = leanShop({
    tasks: ['A', 'B', 'C', 'D'].map((id) => story(id)),
    config: { attempts: 2, verify: [{ name: 'lint', command: 'echo gate >> "$OUT/runs"; test ! -e "$OUT/down"' }] },
    scripts: { default: `echo agent >> "$OUT/runs"; ${honestWork}` },
  });
  const run = async (code) => {
    ws.sh('rm -f "$OUT/runs"');
    await exits(code, ws.build('--once'));
    return ws.out('runs').trim().split('\n');
  };
  expect(await run(0)).toEqual(['gate', 'agent', 'gate']);
  expect(await run(0)).toEqual(['agent', 'gate']);
  ws.sh('touch mine; git add mine; git commit -qm mine');
  expect(await run(0)).toEqual(['gate', 'agent', 'gate']);
  ws.signal('down');
  await exits(1, ws.build());
  expect(ws.calls('D').map(({ prompt }) => prompt.includes('Already red'))).toEqual([false, true]);
});

describe("an agent's Nx cache", () => {
  const build = noting('build', 'cat key.local > built.local || touch built.local', {
    cache: true,
    inputs: ['{projectRoot}/src/**/*'],
    outputs: ['{workspaceRoot}/built.local'],
  });
  const agentBuilds = 'nx run app:build; test -e built.local && echo "built$$ built" >> "$OUT/runs"';
  const shopWith = (config, files) =>
    gatedShop({
      config: { finalProof: false, ...config },
      files: { ...appWith({ build }), ...files },
      scripts: { A: `${agentBegins}; ${agentBuilds}; ${honestWork}; ${agentBuilds}` },
    });

  test('starts with what the gates have built, and gives them nothing back', async () => {
    const ws = shopWith();
    await exits(0, ws.build());
    expect(starts(ws)).toEqual(['build', 'agent', 'built built', 'build', 'build']);
  });

  test('starts empty where the gates have had a file that the agent may not read', async () => {
    const ws = shopWith({ worktree: { copy: ['key.local'] } }, { 'key.local': 'for the gates' });
    await exits(0, ws.run('doctor'));
    ws.configure({ finalProof: false });
    ws.commit();
    await exits(0, ws.build());
    expect(starts(ws)).toEqual(['build', 'agent', 'build build', 'built built', 'build']);
  });
});
