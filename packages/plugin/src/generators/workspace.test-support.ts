import { addProjectConfiguration, type Tree } from '@nx/devkit';
import { createTreeWithEmptyWorkspace } from '@nx/devkit/testing';

/** A virtual workspace with the project `web` in `apps/web`. */
export function webWorkspace(files: Record<string, string | Buffer> = {}): Tree {
  const tree = createTreeWithEmptyWorkspace();
  addProjectConfiguration(tree, 'web', { root: 'apps/web' });
  for (const [file, content] of Object.entries(files)) tree.write(file, content);
  return tree;
}
