import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';

// Tools keep scratch files among the dependencies as a matter of course.
const scratch =
  /(^|\/)(node_modules\/\.(cache|vite[\w-]*|tmp|nx|[\w-]+-state[\w.-]*)|\.nx|__pycache__|install-state\.gz)$/;

/** A file at or under these paths that changed after a moment. The change time cannot be set back, as the modification time can. */
export function firstTouched(root: string, paths: string[], sinceMs: number, skipped: string[]): string | undefined {
  const queue = [...paths];
  for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
    if (scratch.test(path) || skipped.includes(path)) continue;
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!stats) return path;
    if (stats.isDirectory()) for (const name of readdirSync(join(root, path))) queue.push(posix.join(path, name));
    else if (stats.ctimeMs > sinceMs) return path;
  }
  return undefined;
}
