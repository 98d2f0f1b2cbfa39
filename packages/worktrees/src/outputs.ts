import { cpSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '#git';
import type { Site } from './site.js';

/** Copies of the files that checks have left in a worktree, such as a build. */
export interface Outputs {
  putBack: () => void;
}

/** A worktree has room for one set, so this replaces the last. */
export async function saveOutputs({ worktree, kept, copies }: Site<Worktree>): Promise<Outputs> {
  const folder = `${worktree.root}.outputs`;
  const paths = (await worktree.untracked()).filter((path) => !kept.includes(path) && !copies.includes(path));
  rmSync(folder, { recursive: true, force: true });
  for (const [index, path] of paths.entries())
    copyPlainly(join(worktree.workspaceRoot, path), join(folder, String(index)));
  return {
    putBack() {
      for (const [index, path] of paths.entries()) copyPlainly(join(folder, String(index)), worktree.file(path));
    },
  };
}

/** Links stay links, and sockets and pipes stay behind. */
export function copyPlainly(from: string, to: string): void {
  const filter = (path: string): boolean => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats !== undefined && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
  };
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
}
