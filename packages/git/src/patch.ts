import { isUtf8 } from 'node:buffer';
import { type Change, changesBetween, pathOf } from './changes.js';
import { readObjects } from './objects.js';
import type { Repository } from './repository.js';

export interface FilePatch {
  path: string;
  text: string;
}

export interface TaggedCommit {
  commit: string;
  parent: string;
  /** The values of the trailer that was asked for. */
  values: string[];
}

const largestText = 1024 * 1024;

/** The unified diff of each file, made without the user's diff drivers. A file above 1 MB counts as binary. */
export async function patchesBetween(repository: Repository, from: string, to: string): Promise<FilePatch[]> {
  const options = ['-r', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
  const diff = (...more: string[]): Promise<string> =>
    repository.git.text([
      '-c',
      `core.bigFileThreshold=${largestText}`,
      '--literal-pathspecs',
      'diff-tree',
      ...options,
      ...more,
    ]);
  const [changes, whole] = await Promise.all([changesBetween(repository, from, to, { moves: true }), diff(from, to)]);
  // With the m flag, a carriage return inside a file could pass for the start of a header.
  const parts = whole.split(/\n(?=diff --git )/);
  const patches: FilePatch[] = [];
  for (const change of changes) {
    const { before, after } = change;
    // Git shows a file that becomes a link as a removal and an addition.
    const count = before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2) ? 2 : 1;
    const text = parts.splice(0, count).join('\n');
    // One NUL in a comment, or a `-diff` attribute, must not hide code from its reviewer.
    const isHidden = text.includes('\nBinary files ') && (await isText(repository, change));
    const paths = [before, after].flatMap((side) => (side ? repository.toRepositoryPath(side.path) : []));
    patches.push({ path: pathOf(change), text: isHidden ? await diff('--text', from, to, '--', ...paths) : text });
  }
  return patches;
}

async function isText({ git }: Repository, { before, after }: Change): Promise<boolean> {
  for (const { oid } of [before ?? [], after ?? []].flat()) {
    if (Number(await git.ask(['cat-file', '-s', oid])) > largestText) return false;
    const [object] = await readObjects(git, [oid]);
    if (!object || !isUtf8(object.bytes)) return false;
  }
  return true;
}

/** The commits of a range that have this trailer, oldest first. */
export async function commitsWithTrailer(
  repository: Repository,
  key: string,
  range: string[],
): Promise<TaggedCommit[]> {
  const options = ['--reverse', '--topo-order', '--no-merges', '--fixed-strings', `--grep=${key}: `];
  const text = await repository.git.text(['rev-list', ...options, '--format=%x00%H %P%n%B', ...range, '--']);
  return text
    .split('\0')
    .slice(1)
    .map((entry) => {
      const [ids = '', ...lines] = entry.split('\n');
      const [commit = '', parent = ''] = ids.split(' ');
      const values = lines.flatMap((line) => (line.startsWith(`${key}: `) ? line.slice(key.length + 2).trim() : []));
      return { commit, parent, values };
    })
    .filter(({ parent, values }) => parent !== '' && values.length > 0);
}
