import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Clone } from './clone.js';
import { type Git, nulSeparated } from './git.js';

export interface Staged {
  /** Files that git will not add, each with git's reason. Their paths start at the repository's root. */
  unaddable: { path: string; why: string }[];
}

/** The folders of a worktree that are repositories of their own, from its root. */
export async function nestedRepositories(git: Git): Promise<string[]> {
  const paths = await git.list(['ls-files', '-z', '--others', '--exclude-standard']);
  return paths
    .filter((path) => path.endsWith('/') && existsSync(join(git.cwd, path, '.git')))
    .map((path) => path.slice(0, -1));
}

/** Adds all of a worktree's files that are not ignored to the index of `git`. */
export async function stageFiles(git: Git): Promise<Staged> {
  const { stderr } = await git.try(['add', '--all', '--ignore-errors']);
  if (/No space left|quota exceeded|unable to write|failed to insert/i.test(stderr)) await git.text(['add', '--all']);
  if (!/^fatal:/m.test(stderr)) return { unaddable: [] };
  // One file can make git give up on all, as one does that is not in the encoding that its attributes name.
  const unaddable: Staged['unaddable'] = [];
  for (const path of await git.list(['ls-files', '-z', '--others', '--modified', '--exclude-standard'])) {
    const added = await git.try(['--literal-pathspecs', 'add', '--all', '--', path]);
    if (!added.ok) unaddable.push({ path, why: added.stderr.split('\n').at(-1) ?? '' });
  }
  return { unaddable };
}

/** `git add --force` in the agent's clone is how it says that an ignored file belongs in the commit. */
export async function stageForcedFiles(git: Git, clone: Clone, renamed?: Map<string, string>): Promise<void> {
  const listed = await clone.git.ask(['ls-files', '-z', '--cached', '--ignored', '--exclude-per-directory=.gitignore']);
  const forced = (listed ?? '')
    .split('\0')
    .filter((path) => path !== '' && !/(^|\/)(node_modules|\.nx-ralph)\//.test(path) && existsSync(join(git.cwd, path)))
    .map((path) => renamed?.get(path) ?? path);
  if (forced.length > 0) await git.try(['update-index', '--add', '-z', '--stdin'], { input: nulSeparated(forced) });
}
