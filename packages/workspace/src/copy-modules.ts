import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { setImmediate as yieldToSignals } from 'node:timers/promises';

const caches = new Set(['.cache', '.vite', '.vite-temp', '.tmp']);

/** Copies the node_modules of these folders from the user's checkout. Links to workspace packages lead to the worktree's own. */
export async function copyModules(checkout: string, worktree: string, folders: string[]): Promise<void> {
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
  const queue = folders
    .map((folder) => join(folder, 'node_modules'))
    .filter((path) => existsSync(join(from, path)) && !existsSync(join(worktree, path)));
  for (let path = queue.pop(), count = 0; path !== undefined; path = queue.pop()) {
    mkdirSync(join(worktree, path), { recursive: true });
    for (const entry of readdirSync(join(from, path), { withFileTypes: true })) {
      const [source, copy] = [join(from, path, entry.name), join(worktree, path, entry.name)];
      if (entry.isSymbolicLink()) relink(source, copy);
      else if (entry.isFile()) copyFileSync(source, copy, constants.COPYFILE_FICLONE);
      else if (entry.isDirectory() && !(caches.has(entry.name) && path.endsWith('node_modules')))
        queue.push(join(path, entry.name));
    }
    if (++count % 200 === 0) await yieldToSignals();
  }
  // npm believes its record of what is installed only while that is newer than every package.
  const record = join(worktree, 'node_modules', '.package-lock.json');
  if (existsSync(record)) utimesSync(record, new Date(), new Date());
}
