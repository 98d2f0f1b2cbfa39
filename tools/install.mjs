// Runs before any dependency exists, so it is plain JavaScript and uses Node alone.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2] ?? join(import.meta.dirname, '..');

/** @param {string} file */
const changedAt = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  const { status } = spawnSync('npm ci --include=dev', { cwd: folder, stdio: 'inherit', shell: true });
  process.exitCode = status ?? 1;
}
