import type { Tree } from '@nx/devkit';
import type { Folders } from '#backlog';

/** A generator's tree, as a place to find and read a backlog in. */
export function foldersOf(tree: Tree): Folders {
  return {
    children: (path) => (tree.isFile(path) ? [] : tree.children(path)),
    read: (path) => (tree.isFile(path) && tree.read(path)) || undefined,
  };
}
