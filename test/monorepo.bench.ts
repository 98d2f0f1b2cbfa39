import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exits, honestWork, leanShop, shop, story } from './support/fixture.js';

async function seconds(run) {
  const start = performance.now();
  await exits(0, run());
  return (performance.now() - start) / 1000;
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

test('the gate for a change to one library of 100 is at least 10 times faster than checking them all', async () => {
  const names = Array.from({ length: 100 }, (_, index) => `l${index}`);
  const targets = { test: { command: 'sleep 0.5', cache: true } };
  const ws = shop({
    tasks: null,
    config: { verify: ['test'] },
    scripts: { default: 'echo "export {};" > "libs/l0/$RALPH_TASK_ID.js"' },
    files: {
      ...Object.fromEntries(names.map((name) => [`libs/${name}/project.json`, { name, targets }])),
      'libs/l0/prd.json': { userStories: ['A', 'B', 'C', 'D', 'E'].map((id) => story(id)) },
    },
  });
  await exits(0, ws.nx(['run', 'l0:ralph-build']));
  const { tasks } = ws.json('.nx-ralph/l0/metrics.json').runs[0];
  const gate = median(tasks.map(({ durationsMs }) => durationsMs.gates / 1000));
  const all = (...flags) =>
    seconds(() => ws.nx(['run-many', '-t', 'test', '-p', ...names, '--skip-nx-cache', ...flags]));
  const [inTurn, byThrees] = [await all('--parallel=1'), await all()];
  const against = (time) => `${time.toFixed(1)} s, ${(time / gate).toFixed(1)} times as long`;
  console.log(
    `The gate: ${gate.toFixed(2)} s\nAll, one at a time: ${against(inTurn)}\nAll, three at a time: ${against(byThrees)}`,
  );
  expect(inTurn / gate).toBeGreaterThanOrEqual(10);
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
