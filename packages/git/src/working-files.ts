import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Git, nulSeparated } from './git.js';
import type { Repository } from './repository.js';

/** Edited, staged, deleted and untracked files of the user's checkout. Ignored ones are not listed. */
export async function uncommittedFiles(repository: Repository): Promise<string[]> {
  const paths = await statusPaths(repository.git, 'all');
  return paths.map((path) => repository.toWorkspacePath(path));
}

export async function statusPaths(git: Git, untracked: 'all' | 'no'): Promise<string[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--ignore-submodules=all', `--untracked-files=${untracked}`];
  return [...new Set((await git.list(['status', ...options])).map((line) => line.slice(3)))];
}

/** Files of the user's checkout that git does not track, ignored or not, that match these paths or globs. */
export async function untrackedFiles(repository: Repository, globs: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const pathspecs = globs.map((glob) => `:(glob)${repository.toRepositoryPath(glob)}`);
  const skipped = globs.some((glob) => glob.includes('node_modules')) ? [] : ['--exclude=node_modules'];
  const paths = await repository.git.list(['ls-files', '-z', '--others', ...skipped, '--', ...pathspecs]);
  return paths.map((path) => repository.toWorkspacePath(path));
}

/** The files under a folder that git does not ignore, relative to it. Undefined where git knows of none. */
export async function visibleFiles(folder: string): Promise<string[] | undefined> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--exclude=node_modules'];
  const git = new Git(folder);
  const files = await git.list(args).catch((): string[] => []);
  // A submodule is one entry, and its files are known only to its own repository.
  const inSubmodules = files.includes('.gitmodules') ? await git.list(['ls-files', '-z', '--recurse-submodules']) : [];
  return files.length > 0 ? [...files, ...inSubmodules] : undefined;
}

/** A tracked file never counts as ignored. */
export async function ignoredAmong(repository: Repository, paths: string[]): Promise<string[]> {
  const input = nulSeparated(paths.map((path) => repository.toRepositoryPath(path)));
  const { stdout, stderr } = await repository.git.try(['check-ignore', '-z', '--stdin'], { input });
  // One path behind a link or in a submodule makes git give up on the rest.
  if (stderr.includes('fatal:') && paths.length > 1)
    return (await Promise.all(paths.map((path) => ignoredAmong(repository, [path])))).flat();
  return stdout
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((path) => repository.toWorkspacePath(path));
}

/** A tree like this commit's, with these paths as they are in the user's checkout now. The user's index is not touched. */
export function snapshotFiles(repository: Repository, commit: string, paths: string[]): Promise<string> {
  return repository.withScratchIndex(async (git) => {
    await git.text(['read-tree', commit]);
    const input = nulSeparated(paths.map((path) => repository.toRepositoryPath(path)));
    await git.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
    return git.text(['write-tree']);
  });
}

/** The tracked files of a worktree that Nx does not see, because a .gitignore or .nxignore names them. */
export async function hiddenFiles(
  repository: Repository,
  worktree: { git: Git; workspaceRoot: string },
): Promise<string[]> {
  const ignoreFiles = ['.gitignore', ...(existsSync(join(worktree.workspaceRoot, '.nxignore')) ? ['.nxignore'] : [])];
  const lists = await Promise.all(
    ignoreFiles.map((name) =>
      worktree.git.list(['ls-files', '-z', '--cached', '--ignored', `--exclude-per-directory=${name}`]),
    ),
  );
  return lists.flat().map((path) => repository.toWorkspacePath(path));
}
