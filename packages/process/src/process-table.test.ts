import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { identify, isAlive, listProcesses, parsePs, parseWindows } from './process-table.js';

const plain = ({ environment, ...entry }) => ({ ...entry, environment: environment() });

test('a process is known by its id and start time, whatever its name, until it ends', async () => {
  const script = `process.title = 'a) Z 1 (b'; console.log(); setInterval(() => {}, 1000)`;
  const child = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => child.kill('SIGKILL'));
  const identity = identify(child.pid);
  await once(child.stdout, 'data');
  expect(listProcesses(child.pid)).toMatchObject([{ ...identity, parent: process.pid }]);
  expect(isAlive({ ...identity, started: 'earlier' })).toBe(false);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(isAlive(identity)).toBe(false);
});

test("the id 0, which a container's first process has as its parent, names no process", () => {
  expect(identify(0)).toBeUndefined();
});

test('the output of ps is read, without zombies', () => {
  const output = [
    '    1     0     1 Ss   Mon Jan  5 09:00:01 2026     /sbin/launchd',
    '  502     1   500 Z+   Thu Jan 15 10:00:00 2026     <defunct>',
    '99999   501   500 S+   Thu Jan 15 10:00:02 2026     node a b.js A=1',
    'the second line of a variable',
  ].join('\n');
  expect(parsePs(output).map(plain)).toEqual([
    { pid: 1, parent: 0, group: 1, started: 'Mon Jan  5 09:00:01 2026', environment: '    /sbin/launchd' },
    { pid: 99999, parent: 501, group: 500, started: 'Thu Jan 15 10:00:02 2026', environment: '    node a b.js A=1' },
  ]);
});

test("on Windows, a process that got a dead parent's id is not taken for the parent", () => {
  const output = '0 0 \r\n8 4 639000000000000002\r\n12 8 639000000000000001\r\n16 8 639000000000000003\r\n';
  expect(parseWindows(output).map(({ pid, parent }) => [pid, parent])).toEqual([
    [8, 4],
    [12, 0],
    [16, 8],
  ]);
});
