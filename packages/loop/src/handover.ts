import { type Change, changesBetween, readFiles } from '#git';
import type { Work } from './journal.generated.js';
import type { Run } from './run.js';
import { listed, oneLine } from './text.js';
import { grouped } from './usage.js';

const mostFiles = 30;

/** What an agent that was stopped midway has done, for the one that carries on. Undefined when it left no change. */
export async function workSoFar({ repository }: Run, work: Work, lastWords: string): Promise<string | undefined> {
  const changes = await changesBetween(repository, work.base, work.commit);
  if (changes.length === 0) return undefined;
  const paths = changes.slice(0, mostFiles).flatMap(({ after }) => after?.path ?? []);
  const files = await readFiles(repository, work.commit, paths);
  const describe = ({ before, after }: Change): string => {
    if (!after) return `${oneLine(before?.path ?? '')} (deleted)`;
    const size = files.get(after.path)?.length;
    return `${oneLine(after.path)} (${before ? 'changed' : 'new'}${size === undefined ? '' : `, ${grouped(size)} bytes`})`;
  };
  return [listed(changes.map(describe), mostFiles), ...(lastWords ? [`Its last words: ${lastWords}`] : [])].join(
    '\n\n',
  );
}
