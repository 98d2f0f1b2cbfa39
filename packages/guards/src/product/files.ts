import type { Comparison } from '../comparison.js';
import { isWritten } from '../config/survivors.js';
import { isCode } from '../paths.js';
import { roleOf } from '../tests/names.js';

/** A changed file, with an empty text for a side on which it does not exist. */
export interface Edit {
  path: string;
  before: string;
  after: string;
}

/** Whether a path is code that a person wrote, and is neither a test's nor a tool's. */
export const isProduct = (path: string): boolean =>
  isCode(path) && isWritten(path) && !roleOf(path) && !/(^|\/)node_modules\//.test(path);

/** The changed files of one kind. Deleted ones count, since their code may have moved. */
export function editsOf({ changes, before, after }: Comparison, isWanted: (path: string) => boolean): Promise<Edit[]> {
  const wanted = changes.filter((change) => isWanted(change.after ?? change.before ?? ''));
  return Promise.all(
    wanted.map(async (change) => {
      const [old = '', now = ''] = await Promise.all([
        change.before && before.read(change.before),
        change.after && after.read(change.after),
      ]);
      return { path: change.after ?? change.before ?? '', before: old, after: now };
    }),
  );
}
