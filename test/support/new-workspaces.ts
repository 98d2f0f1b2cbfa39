import { cpSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { exits, keep, Sandbox } from './fixture.js';
import { typed } from './package-managers.js';

const root = join(import.meta.dirname, '../..');

/** A committed workspace from `nx new` and `@nx/js:library`, whose one project is `@acme/money`. It lacks the plugin. */
export async function generatedWorkspace({ inMemory = true } = {}) {
  const ws = keep(new Sandbox('acme', { inMemory }));
  const pinned = join(ws.folder, 'pinned');
  cpSync(join(root, 'test/generated-workspace'), pinned, { recursive: true });
  const options = '--preset=ts --workspaces --formatter=prettier --packageManager=npm --nxCloud=skip --skipInstall';
  await exits(
    0,
    typed(ws, `cd ../pinned; npm ci; npx nx new acme ${options} --no-interactive --nxWorkspaceRoot="$PWD"`),
  );
  renameSync(join(pinned, 'acme'), ws.root);
  for (const name of ['node_modules', 'package-lock.json']) renameSync(join(pinned, name), join(ws.root, name));
  const { devDependencies } = JSON.parse(readFileSync(join(pinned, 'package.json'), 'utf8'));
  ws.write({ 'package.json': { ...ws.json('package.json'), devDependencies } });
  ws.git('init', '-q');
  await addLibrary(ws, 'money');
  ws.commit();
  return ws;
}

/** Generates `@acme/<name>`, with tsc, ESLint and Vitest. */
export async function addLibrary(ws, name) {
  const options = '--bundler=tsc --unitTestRunner=vitest --linter=eslint --no-interactive';
  await exits(0, typed(ws, `npx nx generate @nx/js:library packages/${name} ${options}`));
}

/** The URL of a commit in a new repository, with this checkout's files as they are now, committed or not. */
export async function gitUrlOfCheckout(sandbox) {
  const folder = join(sandbox.folder, 'nx-ralph');
  const { stdout } = await execa({ cwd: root })`git ls-files -z --cached --others --exclude-standard`;
  for (const path of stdout.split('\0').filter((path) => path !== '' && existsSync(join(root, path)))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    cpSync(join(root, path), join(folder, path));
  }
  const commit = sandbox.sh('cd ../nx-ralph; git init -q; git add -A; git commit -qm source; git rev-parse HEAD');
  return `git+${pathToFileURL(folder).href}#${commit}`;
}
