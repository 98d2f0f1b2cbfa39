import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { isWithin, realPathOf } from '#process';

export const mostMegabytes = 64;

/** Reads files that the code under test could have written, within one limit for them all. */
export function untrustedFilesIn(folder: string): (file: string) => { text: string } | { fault: string } {
  const root = realPathOf(folder) ?? folder;
  let room = mostMegabytes * 2 ** 20;
  return (file) => {
    const real = realPathOf(file);
    if (!real || !isWithin(root, real)) return { fault: 'it is a link that leads elsewhere' };
    let descriptor: number | undefined;
    try {
      // Opening a named pipe would wait for ever.
      descriptor = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) return { fault: 'it is no regular file' };
      if (stats.size > room) return { fault: `the results have more than ${mostMegabytes} MB` };
      room -= stats.size;
      const bytes = Buffer.alloc(stats.size);
      return { text: bytes.toString('utf8', 0, readSync(descriptor, bytes)) };
    } catch (error) {
      return { fault: (error as Error).message };
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  };
}

/** A runner names a file by its real path, or by the one that it was started in. */
export function fromRoot(root: string, file: string): string {
  if (!isAbsolute(file)) return file;
  const from = isWithin(root, file) ? root : (realPathOf(root) ?? root);
  return relative(from, file).replaceAll(sep, '/');
}
