import { createHash, randomUUID } from 'node:crypto';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';

const root = join(import.meta.dirname, '../..');

/** The node_modules of `test/runners/current` or `test/runners/oldest`, installed once for all test files. */
export async function installRunners(versions = 'current') {
  const pinned = join(root, 'test/runners', versions);
  const hash = createHash('sha256').update(readFileSync(join(pinned, 'package-lock.json')));
  const folder = join(root, '.nx/runners', `${versions}-${hash.digest('hex').slice(0, 8)}`);
  if (!existsSync(folder)) {
    // Test files run side by side, and the first to finish wins.
    const draft = `${folder}-${randomUUID()}`;
    cpSync(pinned, draft, { recursive: true });
    await execa({ cwd: draft })`npm ci --include=dev --prefer-offline --no-audit --no-fund`;
    await rename(draft, folder).catch(() => rm(draft, { recursive: true }));
  }
  return join(folder, 'node_modules');
}

/**
 * Lets a sandbox's commands and targets start the real `vitest`, `jest` and `playwright`, and its tests import them, in the
 * checkout and in every worktree. They lie in a folder above both, so no set-up copies them.
 */
export async function addTestRunners(sandbox, versions = 'current') {
  const modules = await installRunners(versions);
  symlinkSync(modules, join(sandbox.folder, 'node_modules'));
  sandbox.env.PATH = [sandbox.env.PATH, join(modules, '.bin')].join(delimiter);
}

/** Puts the real `pytest` first on a sandbox's PATH, with its `python`. Says whether this machine has one. */
export function addPytest(sandbox) {
  const own = join(root, '.nx/python/bin/pytest');
  const pytest = existsSync(own) ? own : which.sync('pytest', { nothrow: true });
  if (pytest) sandbox.env.PATH = [dirname(pytest), sandbox.env.PATH].join(delimiter);
  return pytest !== null;
}
