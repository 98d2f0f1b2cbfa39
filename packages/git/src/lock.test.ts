import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { acquireLock } from './lock.js';

function stateDirectory() {
  const folder = mkdtempSync(join(tmpdir(), 'lock '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const acquire = (folder, project, onWait = () => {}, signal = new AbortController().signal) =>
  acquireLock(folder, project, signal, onWait);

const packages = join(import.meta.dirname, '../..');
const contenderScript = `
  import { createInterface } from 'node:readline';
  import { createJiti } from 'jiti';
  const alias = { '#config': process.cwd() + '/config/src/error.ts', '#process': process.cwd() + '/process/src/index.ts' };
  const { acquireLock } = await createJiti(process.cwd() + '/', { alias }).import('./git/src/lock.ts');
  console.log('ready');
  for await (const folder of createInterface({ input: process.stdin })) {
    console.log(await acquireLock(folder, 'app', new AbortController().signal, () => {}).then(() => 'won', (error) => error.message));
  }`;

/** Another process, which tries for the lock of each folder that it is given and never releases one. */
async function contender() {
  const child = spawn(process.execPath, ['--input-type=module', '-e', contenderScript], {
    cwd: packages,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const answer = async () => (await lines.next()).value;
  expect(await answer()).toBe('ready');
  return { child, tryFor: (folder) => (child.stdin.write(`${folder}\n`), answer()) };
}

function leaveLock(folder, content) {
  mkdirSync(join(folder, 'locks'));
  writeFileSync(join(folder, 'locks/7'), content);
}

const reusedId = JSON.stringify({ project: 'app', process: { pid: process.pid, started: 'earlier' } });

test('a second run is refused while the first lives, and takes over once that is killed', async () => {
  const folder = stateDirectory();
  const { child, tryFor } = await contender();
  expect(await tryFor(folder)).toBe('won');
  await expect(acquire(folder, 'app')).rejects.toThrow(`already running for app (process ${child.pid})`);
  child.kill('SIGKILL');
  await once(child, 'exit');
  await acquire(folder, 'app');
  await expect(acquire(folder, 'app')).rejects.toThrow(`(process ${process.pid})`);
});

test("of several processes that race for a free or a dead holder's lock, one wins", async () => {
  const contenders = await Promise.all([contender(), contender(), contender()]);
  for (let round = 0; round < 40; round++) {
    const folder = stateDirectory();
    if (round % 2) leaveLock(folder, reusedId);
    const answers = await Promise.all(contenders.map(({ tryFor }) => tryFor(folder)));
    const refused = expect.stringContaining('already running');
    expect(answers.toSorted()).toEqual([refused, refused, 'won']);
  }
});

test.each([
  ['names an id that another process has by now', reusedId],
  ['is damaged', '\0\0\0'],
])('a lock that %s is taken over', async (_, content) => {
  const folder = stateDirectory();
  leaveLock(folder, content);
  await acquire(folder, 'app');
  await expect(acquire(folder, 'app')).rejects.toThrow('already running');
});

test('a run for another project waits for the release, and says for whom', async () => {
  const folder = stateDirectory();
  const first = await acquire(folder, 'app');
  const waitedFor = [];
  const second = acquire(folder, 'lib', (project) => waitedFor.push(project));
  first.release();
  await second;
  expect(waitedFor).toEqual(['app']);
  await expect(acquire(folder, 'lib')).rejects.toThrow('already running for lib');
});

test('a run that asks again as soon as it has let go does not keep a waiting one out', async () => {
  const folder = stateDirectory();
  let held = await acquire(folder, 'lib');
  let hasHadIt = false;
  const waiting = acquire(folder, 'app').then((lock) => ((hasHadIt = true), lock.release()));
  for (let round = 0; round < 100 && !hasHadIt; round++) {
    held.release();
    held = await acquire(folder, 'lib');
    await sleep(10);
  }
  expect(hasHadIt).toBe(true);
  await waiting;
});

test('a waiting run can be stopped', async () => {
  const folder = stateDirectory();
  await acquire(folder, 'app');
  const stop = new AbortController();
  await expect(acquire(folder, 'lib', () => stop.abort(new Error('Ctrl-C')), stop.signal)).rejects.toThrow('Ctrl-C');
});

test("releasing a lock that is gone neither fails nor frees the next holder's", async () => {
  const folder = stateDirectory();
  const first = await acquire(folder, 'app');
  first.release();
  await acquire(folder, 'app');
  first.release();
  await expect(acquire(folder, 'app')).rejects.toThrow('already running');
});
