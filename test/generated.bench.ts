import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { exits, installed, story } from './support/fixture.js';
import { addLibrary, generatedWorkspace } from './support/new-workspaces.js';
import { typed } from './support/package-managers.js';
import { median, medianRatio, noteStart, seconds, secondsPerTask, startOf } from './support/timing.js';

const ids = ['A', 'B', 'C', 'D'];
const rounds = 9;

// A function, and a case in an existing test file.
const ordinaryTask = String.raw`cd packages/money/src/lib
name=is$RALPH_TASK_ID
printf '\nexport function %s(n: number): boolean {\n  return n > 0;\n}\n' $name >> money.ts
tests=$(sed "1s/ }/, $name }/" money.spec.ts)
printf "%s\n\nit('knows %s', () => {\n  expect(%s(1)).toBe(true);\n});\n" "$tests" $name $name > money.spec.ts`;

let ws;

/** Three libraries, each using the one before it, and Nx's defaults but for the daemon. */
beforeAll(async () => {
  ws = await generatedWorkspace({ inMemory: false });
  for (const [name, used] of Object.entries({ cart: 'money', cli: 'cart' })) {
    await addLibrary(ws, name);
    ws.sh(`echo "export * from '@acme/${used}';" >> packages/${name}/src/index.ts`);
    ws.sh(`npm pkg set 'dependencies.@acme/${used}=*' --workspace=packages/${name}`);
  }
  await exits(0, typed(ws, `npm install --save-dev '${installed.tarball}'; npx nx sync`));
  const nxJson = ws.json('nx.json');
  ws.write({
    'nx.json': { ...nxJson, plugins: [...nxJson.plugins, 'nx-ralph/plugin'], analytics: false },
    'packages/money/prd.json': { userStories: ids.map((id) => story(id)) },
  });
  ws.configure({ agent: { command: ['sh', `${ws.notes}/agent.sh`] }, attempts: 1 });
  ws.commit();
  delete ws.env.NX_ISOLATE_PLUGINS;
});

test('a first run starts its agent within 1.5 times a clone and its install', async () => {
  ws.write({ '../notes/agent.sh': noteStart });
  const [own, install] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const clone = `../clone-${round}`;
    install.push(await seconds(() => typed(ws, `git clone -q . ${clone}; cd ${clone}; npm ci`)));
    const startedAt = Date.now() / 1000;
    const build = typed(ws, `cd ${clone}; node_modules/.bin/nx run @acme/money:ralph-build --once`);
    expect(await exits(1, build)).toContain('The attempt changed no file');
    own.push(startOf(ws, 'A') - startedAt);
    ws.sh(`rm -rf ${clone} "$HOME/nx-ralph-worktrees"`);
  }
  const ratio = medianRatio(own, install);
  console.log(
    `To the first agent: ${median(own).toFixed(1)} s, git clone and npm ci: ${median(install).toFixed(1)} s, ${ratio.toFixed(2)} times`,
  );
  expect(ratio).toBeLessThanOrEqual(1.5);
});

test('an ordinary task takes at most 1.3 times as long as nx affected by hand', async () => {
  ws.write({ '../notes/agent.sh': `${noteStart}\n${ordinaryTask}` });
  await exits(0, ws.nx(['run', '@acme/money:ralph-build']));
  expect(ws.git('log', '--format=%B').match(/^Ralph-Task: /gm)).toHaveLength(ids.length);
  const own = secondsPerTask(ws, ids);

  const byHand = async (daemon) => {
    const times = [];
    for (const id of ids) {
      ws.sh(`RALPH_TASK_ID=${id}${daemon}\n${ordinaryTask}\ngit commit -qam ${id}`);
      const args = ['affected', '-t', 'build', 'typecheck', 'lint', 'test', '--base=HEAD~1'];
      times.push(await seconds(() => ws.nx(args, { NX_DAEMON: String(daemon === 'On') })));
    }
    // The first warms Nx's caches up, as the regression check does for the loop.
    return median(times.slice(1));
  };
  onTestFinished(() => ws.nx(['daemon', '--stop']));
  const [plain, withDaemon] = [await byHand('Off'), await byHand('On')];
  const against = (time) => `${time.toFixed(1)} s, ${(own / time).toFixed(2)} times`;
  console.log(`A task: ${own.toFixed(1)} s\nnx affected: ${against(plain)}\nWith the daemon: ${against(withDaemon)}`);
  expect(own / plain).toBeLessThanOrEqual(1.3);
});
