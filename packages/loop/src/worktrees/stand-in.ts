import { copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository, Worktree } from '#git';

/**
 * A linked worktree shares the user's git config and hooks, and install scripts like to write to both. While `work` runs,
 * git finds a throwaway repository there instead. A worktree that a kill leaves that way is made anew by the next run.
 */
export async function withStandInRepository<T>(
  repository: Repository,
  { root, git }: Worktree,
  work: () => Promise<T>,
): Promise<T> {
  const pointerFile = join(root, '.git');
  if (!statSync(pointerFile).isFile()) return work();
  const standIn = `${root}.stand-in`;
  const [gitDirectory = '', head] = (await git.text(['rev-parse', '--absolute-git-dir', 'HEAD'])).split('\n');
  const tags = await git.bytes(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']);
  const files = {
    HEAD: `${head}\n`,
    config: `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${repository.objectFormat}\n`,
    'packed-refs': tags,
    'objects/info/alternates': `${join(repository.commonDirectory, 'objects')}\n`,
  };
  rmSync(standIn, { recursive: true, force: true });
  for (const folder of ['objects/info', 'refs', 'hooks']) mkdirSync(join(standIn, folder), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(standIn, name), content);
  copyFileSync(join(gitDirectory, 'index'), join(standIn, 'index'));
  const shallow = join(repository.commonDirectory, 'shallow');
  if (statSync(shallow, { throwIfNoEntry: false })) copyFileSync(shallow, join(standIn, 'shallow'));

  const pointer = readFileSync(pointerFile);
  writeFileSync(pointerFile, `gitdir: ${standIn}\n`);
  try {
    return await work();
  } finally {
    writeFileSync(pointerFile, pointer);
    rmSync(standIn, { recursive: true, force: true });
  }
}
