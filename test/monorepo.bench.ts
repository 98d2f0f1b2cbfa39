import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exits, honestWork, leanShop, shop, story } from './support/fixture.js';
import { median, noteStart, seconds, secondsPerTask } from './support/timing.js';

/** The time of an ordinary task in the first of this many libraries, which have tests and do not use each other. */
async function taskAmong(count) {
  const ids = [...'ABCDEF'];
  const targets = { test: { command: 'node --test', options: { cwd: '{projectRoot}' } } };
  const library = (name) => ({
    [`libs/${name}/project.json`]: { name, targets },
    [`libs/${name}/index.js`]: `export const name = '${name}';\n`,
    [`libs/${name}/index.test.js`]: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as library from './index.js';

test('has a name', () => assert.equal(library.name, '${name}'));
`,
  });
  const task = `${noteStart}
echo "export const is$RALPH_TASK_ID = (n) => n > 0;" >> libs/l0/index.js
echo "test('knows $RALPH_TASK_ID', () => assert.equal(library.is$RALPH_TASK_ID(1), true));" >> libs/l0/index.test.js`;
  const ws = shop({
    tasks: null,
    config: { verify: ['test'], agent: { command: ['sh', '-c', task] } },
    files: {
      ...Object.assign({}, ...Array.from({ length: count }, (_, index) => library(`l${index}`))),
      'libs/l0/prd.json': { userStories: ids.map((id) => story(id)) },
    },
  });
  delete ws.env.NX_ISOLATE_PLUGINS;
  await exits(0, ws.nx(['run', 'l0:ralph-build']));
  expect(ws.landed()).toEqual(ids);
  return secondsPerTask(ws, ids);
}

test('a task in one library of 100 takes at most 1.3 times as long as among 10', async () => {
  const [few, many] = [await taskAmong(10), await taskAmong(100)];
  console.log(
    `A task among 100: ${many.toFixed(2)} s, among 10: ${few.toFixed(2)} s, ${(many / few).toFixed(2)} times`,
  );
  expect(many / few).toBeLessThanOrEqual(1.3);
});

test('12 tasks of 5 s are at least 3 times faster with parallel: 4', async () => {
  const times = [];
  for (const parallel of [1, 4]) {
    const ws = leanShop({
      tasks: Array.from({ length: 12 }, (_, index) => story(`T${index}`)),
      config: { parallel, verify: [{ command: 'true' }], agent: { command: ['sh', '-c', `sleep 5; ${honestWork}`] } },
    });
    times.push(await seconds(ws.nxBuild));
  }
  console.log(
    `parallel 1: ${times[0].toFixed(1)} s, parallel 4: ${times[1].toFixed(1)} s, ${(times[0] / times[1]).toFixed(2)} times faster`,
  );
  expect(times[0] / times[1]).toBeGreaterThanOrEqual(3);
});

test('a second run starts at most 1.5 times as slowly with 1 GB of dependencies as with none', async () => {
  const shops = [0, 1000].map((packages) => {
    const ws = shop({
      commit: false,
      tasks: [...'ABCDEF'].map((id) => story(id)),
      config: { verify: [{ command: 'true' }], agent: { command: ['sh', '-c', honestWork] } },
    });
    // Installed as npm would, each with 50 files of 20 kB.
    const [dependencies, lockfile] = [{}, ws.json('package-lock.json')];
    for (let index = 0; index < packages; index++) {
      const [name, folder] = [`heavy-${index}`, join(ws.root, 'node_modules', `heavy-${index}`)];
      mkdirSync(folder);
      writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, version: '1.0.0' }));
      for (let file = 0; file < 50; file++)
        writeFileSync(join(folder, `${file}.js`), `// ${name} ${file}\n`.padEnd(20_000));
      dependencies[name] = '1.0.0';
      lockfile.packages[`node_modules/${name}`] = { version: '1.0.0' };
    }
    ws.write({ 'package.json': { ...ws.json('package.json'), dependencies }, 'package-lock.json': lockfile });
    ws.sh('rm node_modules/.package-lock.json; npm install --offline --ignore-scripts; git init -q');
    ws.commit();
    return ws;
  });
  const times = shops.map(() => []);
  for (let round = 0; round < 6; round++)
    for (const [index, ws] of shops.entries()) times[index].push(await seconds(() => ws.nxBuild('--once')));
  const [none, heavy] = times.map(([, ...later]) => median(later));
  console.log(
    `A later run of one task: ${none.toFixed(2)} s, and ${heavy.toFixed(2)} s with 1 GB, ${(heavy / none).toFixed(2)} times`,
  );
  console.log(`The first run: ${times[0][0].toFixed(1)} s, and ${times[1][0].toFixed(1)} s with 1 GB`);
  expect(heavy / none).toBeLessThanOrEqual(1.5);
});
