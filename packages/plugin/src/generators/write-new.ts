import { logger, type Tree } from '@nx/devkit';

/** Writes a file unless one is there, and returns whether it did. */
export function writeNew(tree: Tree, path: string, content: string): boolean {
  const exists = tree.exists(path);
  if (exists) logger.info(`${path} exists, and is left as it is.`);
  else tree.write(path, content);
  return !exists;
}
