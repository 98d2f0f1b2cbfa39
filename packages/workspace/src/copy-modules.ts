import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { setImmediate as yieldToSignals } from 'node:timers/promises';
import type { CloneFiles } from './clone-files.js';

const caches = new Set(['.cache', '.vite', '.vite-temp', '.tmp']);

/** Copies the node_modules of these folders from the user's checkout. Links to workspace packages lead to the worktree's own. */
export async function copyModules(
  checkout: string,
  worktree: string,
  folders: string[],
  clone: CloneFiles,
): Promise<void> {
  const from = realpathSync(checkout);
  const relink = (link: string, copy: string): void => {
    const target = resolve(realpathSync(dirname(link)), readlinkSync(link));
    const nearby = relative(realpathSync(dirname(link)), target);
    const inCheckout = relative(from, target);
    // A link to a neighbour, as in .bin, stays one even when node_modules itself is a link to somewhere else.
    const staysInModules =
      resolve(dirname(link), nearby).includes(`${sep}node_modules${sep}`) &&
      !isAbsolute(readlinkSync(link)) &&
      resolve(dirname(link), nearby).startsWith(from + sep);
    const leavesCheckout = inCheckout.split(sep)[0] === '..' || isAbsolute(inCheckout);
    const destination = staysInModules
      ? nearby
      : leavesCheckout
        ? target
        : relative(dirname(copy), join(worktree, inCheckout));
    symlinkSync(destination, copy, statSync(link, { throwIfNoEntry: false })?.isDirectory() ? 'junction' : 'file');
  };
  for (const modules of folders.map((folder) => join(folder, 'node_modules'))) {
    if (!existsSync(join(from, modules)) || !isFree(join(worktree, modules))) continue;
    const isCloned = await cloneFolder(clone, join(from, modules), join(worktree, modules));
    const queue = [modules];
    for (let path = queue.pop(), count = 0; path !== undefined; path = queue.pop()) {
      if (!isCloned) mkdirSync(join(worktree, path), { recursive: true });
      // A clone is gone through as it is, since the user's folder may have changed since.
      for (const entry of readdirSync(join(isCloned ? worktree : from, path), { withFileTypes: true })) {
        if (isCloned && entry.isFile()) continue;
        const [source, copy] = [join(from, path, entry.name), join(worktree, path, entry.name)];
        if (entry.isDirectory() && !(caches.has(entry.name) && path.endsWith('node_modules')))
          queue.push(join(path, entry.name));
        else if (isCloned) rmSync(copy, { recursive: true });
        else if (entry.isFile()) copyFileSync(source, copy, constants.COPYFILE_FICLONE);
        if (entry.isSymbolicLink()) relink(source, copy);
      }
      if (++count % 200 === 0) await yieldToSignals();
    }
    // npm believes its record of what is installed only while that is newer than every package.
    const record = join(worktree, modules, '.package-lock.json');
    if (lstatSync(record, { throwIfNoEntry: false })?.isFile()) utimesSync(record, new Date(), new Date());
  }
}

/** Whether nothing lies at a path, and no link on its way. A commit may hold one, and this process writes as the user. */
function isFree(path: string): boolean {
  const folder = dirname(path);
  const isReal = existsSync(folder) && realpathSync(folder) === folder && statSync(folder).isDirectory();
  return isReal && !lstatSync(path, { throwIfNoEntry: false });
}

/** Leaves nothing behind when it fails. */
async function cloneFolder(clone: CloneFiles, from: string, to: string): Promise<boolean> {
  mkdirSync(to);
  const names = readdirSync(from).filter((name) => !caches.has(name));
  if (names.length === 0 || (await clone(from, names, to))) return true;
  rmSync(to, { recursive: true, force: true });
  return false;
}
