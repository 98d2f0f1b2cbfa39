import type { Repository } from './repository.js';
import { changesBetween } from './trees.js';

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

/** The unified diff of each file, made without the user's diff drivers. A file above 1 MB counts as binary. */
export async function patchesBetween(repository: Repository, from: string, to: string): Promise<FilePatch[]> {
  const options = ['-r', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
  const [changes, text] = await Promise.all([
    changesBetween(repository, from, to, { moves: true }),
    repository.git.text(['-c', 'core.bigFileThreshold=1m', 'diff-tree', ...options, from, to]),
  ]);
  // With the m flag, a carriage return inside a file could pass for the start of a header.
  const parts = text.split(/\n(?=diff --git )/);
  return changes.map(({ before, after }) => {
    // Git shows a file that becomes a link as a removal and an addition.
    const count = before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2) ? 2 : 1;
    return { path: (after ?? before)?.path ?? '', text: parts.splice(0, count).join('\n') };
  });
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
