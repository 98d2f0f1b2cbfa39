import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isRunning } from '../support/fixture.js';
import { audit, nightShop, nothingWrong, seeded } from './night.js';

const wanted = Number(process.env.TEST_KILLS ?? 200);
const parallel = Number(process.env.TEST_PARALLEL ?? 1);
const seed = Number(process.env.TEST_SEED ?? Date.now() % 1e6);
const random = seeded(seed);
const pick = (items) => items[Math.floor(random() * items.length)];

const ways = {
  'SIGKILL to the controller': (_, controller) => process.kill(controller, 'SIGKILL'),
  'SIGKILL to Nx and the controller': (nx) => process.kill(-nx, 'SIGKILL'),
  'Ctrl-C': (nx) => process.kill(-nx, 'SIGINT'),
  'SIGTERM to Nx': (nx) => process.kill(nx, 'SIGTERM'),
};

/** Starts a run and kills it at a random moment after it has taken the lock. Undefined when it ended first. */
async function runAndKill(ws) {
  const holder = () => {
    try {
      return ws.controller();
    } catch {
      return undefined;
    }
  };
  const earlier = holder();
  let hasEnded = false;
  const run = ws.nxBuild();
  void run.then(() => (hasEnded = true));
  let controller;
  while (!hasEnded && [undefined, earlier].includes((controller = holder()))) await sleep(5);
  await Promise.race([run, sleep(random() * 4000)]);
  const way = pick([...Object.keys(ways), ...Object.keys(ways).slice(0, 2)]);
  if (hasEnded || !isRunning(controller)) return void (await run);
  const journal = join(ws.root, '.git/nx-ralph/root/projects/app/journal.jsonl');
  const step = ws.exists('.git/nx-ralph/root/projects/app/journal.jsonl')
    ? [...readFileSync(journal, 'utf8').matchAll(/"step":"([^"]+)"/g)].at(-1)?.[1]
    : 'none';
  try {
    ways[way](run.pid, controller);
  } catch {
    return void (await run);
  }
  await run;
  return { way, step };
}

test(`${wanted} kills at random moments (seed ${seed}, parallel ${parallel})`, async () => {
  const kills = [];
  const found = structuredClone(nothingWrong);
  let tasks = 0;
  while (kills.length < wanted) {
    // Kills spend attempts, so there are too many to run out of.
    const ws = nightShop(
      Array.from({ length: 12 }, () => pick(['plain', 'plain', 'retried', 'cheating', 'blocked'])),
      100,
      parallel,
    );
    for (let kill; kills.length < wanted && (kill = await runAndKill(ws));) kills.push(kill);
    await ws.build();
    for (const [kind, items] of Object.entries(audit(ws))) found[kind].push(...items);
    tasks += ws.ids.length;
  }
  const count = (key) =>
    [...new Set(kills.map((kill) => kill[key]))]
      .map((value) => `${value} ${kills.filter((kill) => kill[key] === value).length}`)
      .join(', ');
  console.log(
    `${kills.length} kills over ${tasks} tasks.\nBy kind: ${count('way')}\nBy last journal step: ${count('step')}`,
  );
  console.log(
    Object.entries(found)
      .map(([kind, items]) => `${kind}: ${items.length}`)
      .join('\n'),
  );
  expect(found).toEqual(nothingWrong);
});
