import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { changesBetween, undoing } from './changes.js';
import { editTree } from './edit-tree.js';
import { Repository } from './repository.js';

// Git sorts a folder as if its name ended in a slash, so `a.b` comes before the folder `a` and after the file.
const paths = ['a', 'a.b', 'a0', 'a/b', 'a/b/c', 'a/é "x"', 'd/e\n\tf', 'd/支'];
const modes = ['100644', '100755', '120000'];

function newRepository(format = 'sha1') {
  const root = mkdtempSync(join(tmpdir(), 'edit-tree-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (args, input = '') => execFileSync('git', args, { cwd: root, env, input, encoding: 'utf8' }).trim();
  git(['init', '-q', `--object-format=${format}`]);
  const oid = git(['hash-object', '-w', '--stdin'], 'old');
  /** Edits git's own index, and returns its tree. */
  const byGit = (edits) => {
    const rows = edits.map(({ path, content }) => `${content?.mode ?? 0} ${content?.oid ?? oid}\t${path}\0`);
    git(['update-index', '-z', '--index-info'], rows.join(''));
    return git(['write-tree']);
  };
  return { git, oid, byGit, repository: new Repository(root, '', join(root, '.git'), join(root, '.git'), format) };
}

test.each(['sha1', 'sha256'])('with %s, edits and their undoing give the trees that git makes', async (format) => {
  const { oid, byGit, repository } = newRepository(format);
  const submodule = { mode: '160000', oid: '1'.repeat(oid.length) };
  const entry = fc.constantFrom(undefined, undefined, submodule, ...modes.map((mode) => ({ mode, oid })));
  const edit = fc.record({ path: fc.constantFrom(...paths), content: entry });
  let tree = byGit([]);
  for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 4 }), { seed: 8, numRuns: 40 })) {
    const next = byGit(edits);
    expect(await editTree(repository, tree, edits), JSON.stringify(edits)).toBe(next);
    expect(await editTree(repository, next, undoing(await changesBetween(repository, tree, next)))).toBe(tree);
    tree = next;
  }
});

test('new bytes stay as they are, keep a file executable, and never go through a link or out of the tree', async () => {
  const { git, oid, byGit, repository } = newRepository();
  const tree = byGit([
    { path: 'run', content: { mode: '100755', oid } },
    { path: 'link', content: { mode: '120000', oid } },
  ]);
  const content = Buffer.from('a\r\n\0\xff', 'latin1');
  const write = (path) => editTree(repository, tree, [{ path, content }]);
  const written = { mode: '100755', oid: git(['hash-object', '-w', '--stdin'], content) };
  expect(await write('run')).toBe(byGit([{ path: 'run', content: written }]));
  await expect(write('link')).rejects.toThrow('link is a symbolic link');
  for (const path of ['../x', '.GIT/config', 'a/']) await expect(write(path)).rejects.toThrow('cannot be committed');
});
