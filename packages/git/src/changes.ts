import type { TreeEdit } from './edit-tree.js';
import { memoryOf } from './memory.js';
import { readObjects } from './objects.js';
import type { Repository } from './repository.js';
import { type Entry, submoduleMode } from './trees.js';

/** One file between two trees. A side is undefined where the file does not exist. */
export interface Change {
  before?: Entry & { path: string };
  after?: Entry & { path: string };
}

// The steps of a task compare the same few pairs of trees.
const recentDiffs = memoryOf<string[]>(8);
const recentWithMoves = memoryOf<string[]>(2);

export async function changesBetween(
  repository: Repository,
  from: string,
  to: string,
  { moves = false } = {},
): Promise<Change[]> {
  const options = [
    '-r',
    '-z',
    '--raw',
    '--no-abbrev',
    '--ignore-submodules=none',
    moves ? '--find-renames' : '--no-renames',
  ];
  if (from === to) return [];
  const diff = (): Promise<string[]> => repository.git.list(['diff-tree', ...options, from, to, '--']);
  const fields = await (moves ? recentWithMoves : recentDiffs)(repository, [from, to], diff);
  const changes: Change[] = [];
  for (let index = 0; index < fields.length;) {
    const [oldMode = '', newMode = '', oldOid = '', newOid = '', status = ''] = (fields[index++] ?? '')
      .slice(1)
      .split(' ');
    const oldPath = repository.toWorkspacePath(fields[index++] ?? '');
    const newPath = status.startsWith('R') ? repository.toWorkspacePath(fields[index++] ?? '') : oldPath;
    changes.push({
      before: status === 'A' ? undefined : { path: oldPath, mode: oldMode, oid: oldOid },
      after: status === 'D' ? undefined : { path: newPath, mode: newMode, oid: newOid },
    });
  }
  return changes;
}

/** Where the file is now, or was until it was deleted. */
export function pathOf({ before, after }: Change): string {
  return (after ?? before)?.path ?? '';
}

/** The edits that take these changes back. None of them may be a move. */
export function undoing(changes: Change[]): TreeEdit[] {
  return changes.map((change) => ({ path: pathOf(change), content: change.before }));
}

/** Of these changes, the files and links that hold a text, and held it less or more often before. */
export async function gainedText({ git }: Repository, changes: Change[], text: string): Promise<string[]> {
  const count = async (entry: Entry | undefined): Promise<number> => {
    const [object] = entry && entry.mode !== submoduleMode ? await readObjects(git, [entry.oid]) : [];
    let found = 0;
    for (let at = 0; object && (at = object.bytes.indexOf(text, at) + 1) > 0;) found++;
    return found;
  };
  const gained: string[] = [];
  for (const { before, after } of changes) {
    const now = await count(after);
    if (after && now > 0 && now !== (await count(before))) gained.push(after.path);
  }
  return gained;
}

export function pathsOf(changes: Change[]): string[] {
  return [...new Set(changes.flatMap(({ before, after }) => [before?.path, after?.path]))].filter(
    (path) => path !== undefined,
  );
}
