import { type Diff, pathsOf } from './diff.js';
import { allProjects } from './frozen.js';

/** Learnings only grow, at their end. */
export async function learningsGuard({ run, work, changes }: Diff): Promise<string[]> {
  const files = new Set(allProjects(run).map(({ learnings }) => learnings));
  const paths = pathsOf(changes).filter((path) => files.has(path));
  const [before, after] = await Promise.all([run.inputs.texts(work.base, paths), run.inputs.texts(work.commit, paths)]);
  return paths
    .filter((path) => !isAppendedTo(before.get(path) ?? '', after.get(path) ?? ''))
    .map((path) => `${path} is append-only, but its existing text was changed. Add new lines at its end.`);
}

/** A formatter may change spacing, bullets and emphasis marks, which changes no word. */
export function isAppendedTo(before: string, after: string): boolean {
  return words(after).startsWith(words(before));
}

/** The lines that were appended. */
export function additionTo(before: string, after: string): string {
  if (after.startsWith(before)) return after.slice(before.length);
  let rest = words(before).length;
  return after
    .split(/(?<=\n)/)
    .filter((line) => (rest -= words(line).length) < 0)
    .join('');
}

function words(text: string): string {
  return text.replace(/[\s*_\\-]+/g, '');
}
