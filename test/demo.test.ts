import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { installed, keep, Sandbox } from './support/fixture.js';

test('the demo says that its agent is scripted, and lands every story, one after a failed gate', async () => {
  const { env, folder } = keep(new Sandbox('shop', { inMemory: true }));
  const { exitCode, all } = await execa('npm', ['run', 'demo', '--', `--tarball=${installed.tarball}`], {
    cwd: join(import.meta.dirname, '..'),
    env: { ...env, TMPDIR: folder },
    extendEnv: false,
    all: true,
    reject: false,
  });
  const output = stripVTControlCharacters(all);
  expect(exitCode, output).toBe(0);
  expect(output).toMatch(/The agent is scripted[^]*Rejected:[^]*Attempt 2 of 3[^]*(\d) of \1 done/);
  expect(output).not.toMatch(/Remote Cache|Running target test for project app:/);
});
