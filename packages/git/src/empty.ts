import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Removes all that lies at a path but the folders in `keep`, which would cost more to make again. No link is followed. */
export function empty(path: string, keep: string[]): void {
  if (keep.length === 0 || !lstatSync(path, { throwIfNoEntry: false })?.isDirectory())
    return rmSync(path, { recursive: true, force: true });
  for (const name of readdirSync(path)) {
    const inner = keep.filter((folder) => `${folder}/`.startsWith(`${name}/`));
    empty(
      join(path, name),
      inner.map((folder) => folder.slice(name.length + 1)),
    );
  }
}
