import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { changesBetween, openRepository } from '#git';
import { snapshot } from './snapshot.js';

/** A repository whose workspace lies in `ws`. `commit` runs a script there, and gives the id of the tree that results. */
async function workspace() {
  const root = mkdtempSync(join(tmpdir(), 'snapshot-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const env = { HOME: root, GIT_CONFIG_NOSYSTEM: '1', XDG_CONFIG_HOME: undefined };
  const sh = async (script) => (await execa('sh', ['-ec', script], { cwd: root, env })).stdout;
  await sh('git init -q; mkdir ws; git -c user.name=T -c user.email=t@localhost commit -q --allow-empty -m start');
  const repository = await openRepository(join(root, 'ws'));
  return { repository, sh, commit: (script) => sh(`cd ws; ${script}; git add -A; git write-tree`) };
}

test('a snapshot follows links and steps within the repository, and reads nothing but text files', async () => {
  const { repository, commit } = await workspace();
  const tree = await commit(
    "mkdir src; echo a > src/a; echo up > ../up; ln -s src/a file; ln -s src folder; printf '\\0' > binary",
  );
  const { read } = snapshot(repository, tree);
  const found = ['src/a', './src/../src/a', 'file', 'folder/a', '../up'];
  expect(await Promise.all(found.map(read))).toEqual(['a\n', 'a\n', 'a\n', 'a\n', 'up\n']);
  for (const path of ['src', 'folder', 'folder/b', 'absent', 'binary', '../../up'])
    expect(await read(path), path).toBeUndefined();
});

test('git is asked once for a listing, a diff and a file, even where two commits hold that file', async () => {
  const { repository, commit } = await workspace();
  const [before, after] = [await commit('echo same > a; echo old > b'), await commit('echo new > b')];
  const git = vi.spyOn(repository.git, 'try');
  for (let round = 0; round < 2; round++) {
    const read = (tree) => Promise.all(['a', 'b', 'absent'].map(snapshot(repository, tree).read));
    expect(await read(before)).toEqual(['same\n', 'old\n', undefined]);
    expect(await read(after)).toEqual(['same\n', 'new\n', undefined]);
    expect(await changesBetween(repository, before, after)).toHaveLength(1);
  }
  const asked = git.mock.calls.map(([args, options]) => options?.input.match(/\n/g).length ?? args.join(' '));
  const listing = expect.stringContaining('ls-tree');
  expect(asked).toEqual([listing, 2, listing, 1, expect.stringContaining('diff-tree')]);
});

test('a file behind a link is read anew when its target changes, and a tree that is gone has no files', async () => {
  const { repository, commit } = await workspace();
  for (const text of ['old', 'new']) {
    const tree = await commit(`echo ${text} > target; ln -sf target link`);
    expect(await snapshot(repository, tree).read('link')).toBe(`${text}\n`);
  }
  expect(await snapshot(repository, '1'.repeat(40)).read('link')).toBeUndefined();
});

test('what a ref stands for is read anew', async () => {
  const { repository, sh, commit } = await workspace();
  for (const text of ['old', 'new']) {
    await sh(`git update-ref refs/tags/latest ${await commit(`echo ${text} > a`)}`);
    expect(await snapshot(repository, 'latest').read('a')).toBe(`${text}\n`);
  }
});
