import { availableParallelism } from 'node:os';
import { succeeded } from '#process';
import type { Limits } from './port.js';

/** Copies entries of one folder into another, with all below them, and links as links. Says whether that worked. */
export type CloneFiles = (from: string, names: string[], to: string) => Promise<boolean>;

const mostAtOnce = 4;

/**
 * The system's `cp` takes half the time of a loop over the files, and shares their blocks where the file system can.
 * libuv does that only with Linux's FICLONE, and copies every byte on macOS:
 * https://github.com/libuv/libuv/blob/6179e7af87413396d5853a1c3722c8b5749336c8/src/unix/fs.c#L1375
 * Where `cp -c` cannot clone, as between two volumes, a newer one copies and an older one fails.
 * Small files keep a core busy and not the disk, so several `cp` share the entries.
 */
export function cloneWithCp({ supervisor, ...limits }: Limits): CloneFiles {
  const clone = process.platform === 'darwin' ? '-c' : '--reflink=auto';
  return async (from, names, to) => {
    const count = Math.min(names.length, mostAtOnce, availableParallelism());
    const copies = Array.from({ length: count }, (_, share) => {
      const paths = names.filter((_, index) => index % count === share).map((name) => `./${name}`);
      // On macOS the `cp` on the PATH may be GNU's.
      const command = { file: '/bin/cp', args: [clone, '-R', '-P', ...paths, to] };
      return supervisor.run(command, { ...limits, cwd: from, env: {} });
    });
    const finished = await Promise.all(copies);
    limits.signal?.throwIfAborted();
    return finished.every(succeeded);
  };
}
