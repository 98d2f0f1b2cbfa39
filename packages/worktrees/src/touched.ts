import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';

// Tools keep scratch files among the dependencies as a matter of course.
const toolCache = /^\.(cache|vite[\w-]*|tmp|nx)$/;
const scratch =
  /(^|\/)(node_modules\/\.(cache|vite[\w-]*|tmp|nx|[\w-]+-state[\w.-]*)|\.nx|__pycache__|install-state\.gz)$/;

/** The files at or under these paths that changed after a moment. The change time cannot be set back, as the modification time can. */
export function* touchedFiles(root: string, paths: string[], sinceMs: number, skipped: string[]): Generator<string> {
  const queue = [...paths];
  for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
    if (scratch.test(path) || skipped.includes(path)) continue;
    // Among 100,000 files, `join` would take as long as the system calls.
    const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(`${root}/${path}`)) queue.push(`${path}/${name}`);
    else if (!stats || stats.ctimeMs > sinceMs) yield path;
  }
}

/** What tools have cached in the node_modules among these paths, such as `node_modules/.cache/babel-loader`. */
export function toolCaches(root: string, paths: string[]): string[] {
  const entriesOf = (folder: string): string[] =>
    lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(join(root, folder)).map((name) => posix.join(folder, name))
      : [];
  return paths
    .filter((path) => posix.basename(path) === 'node_modules')
    .flatMap(entriesOf)
    .filter((path) => toolCache.test(posix.basename(path)))
    .flatMap(entriesOf);
}
