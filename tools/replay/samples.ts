import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCode } from '../../packages/guards/src/paths.js';
import { changesBetween, linesOf, type Git } from './history.js';

/** One change to replay. It has no trees when its patch fits no commit. */
export interface Sample {
  name: string;
  trees?: [before: string, after: string];
}

const mostFiles = 100;

/** The newest commits that are no merges, change code, and are not far larger than a task. */
export function* commitsOf(git: Git, count: number): Generator<Sample> {
  let left = count;
  for (const commit of linesOf(git(['rev-list', '--no-merges', '--min-parents=1', 'HEAD']))) {
    const changes = changesBetween(git, `${commit}^`, commit);
    if (changes.length > mostFiles || !changes.some(({ before, after }) => isCode(after ?? before ?? ''))) continue;
    yield { name: commit.slice(0, 10), trees: [`${commit}^`, commit] };
    if (--left === 0) return;
  }
}

export function* patchesIn(git: Git, folder: string): Generator<Sample> {
  for (const name of readdirSync(folder).sort()) {
    const patch = readFileSync(join(folder, name), 'utf8');
    try {
      const base = baseOf(git, patch);
      git(['read-tree', base]);
      git(['apply', '--cached', '--whitespace=nowarn'], patch);
      yield { name, trees: [base, git(['write-tree']).toString().trim()] };
    } catch {
      yield { name };
    }
  }
}

/** A patch names the old contents of its files. Its base is the first commit that had them all. */
function baseOf(git: Git, patch: string): string {
  const files = [...patch.matchAll(/^index (\w+)\.\..*\n--- a\/(.*)/gm)];
  const arrivals = files.flatMap(([, blob = '', path = '']) => {
    const log = git(['log', '--full-history', '-m', '--raw', '--no-abbrev', '--format=%ct %H', '--', path]).toString();
    return new RegExp(`^\\d+ \\w+(?=\\n\\n:\\d+ \\d+ \\w+ ${blob})`, 'm').exec(log)?.[0] ?? [];
  });
  return arrivals.sort().at(-1)?.split(' ')[1] ?? 'HEAD';
}
