import { isDeepStrictEqual } from 'node:util';
import type { Facts, Reading } from './format.js';
import type { Settled } from './ids.js';

export interface Version {
  reading: Reading;
  byId: Map<string, Settled>;
}

/** What differs between two versions of a backlog, beyond one task's status and notes and additions to its log. */
export function changesBetween(ownId: string, before: Version, after: Version): string[] {
  const ownIn = ({ byId }: Version): Settled['entry'] | undefined => byId.get(ownId)?.entry;
  const frameOf = (version: Version): Facts => version.reading.frame(ownIn(version));
  const changes = differing(frameOf(before), frameOf(after)).map((name) => `changes ${name}`);
  for (const [id, { entry }] of before.byId) {
    const edited = after.byId.get(id)?.entry;
    if (!edited) changes.push(`removes ${id}`);
    const names = edited ? differing(entry.facts(id === ownId), edited.facts(id === ownId)) : [];
    for (const name of names) changes.push(`changes ${name} of ${id}`);
  }
  for (const id of after.byId.keys()) if (!before.byId.has(id)) changes.push(`adds ${id}`);
  const [log, editedLog] = [before, after].map((version) => {
    const own = ownIn(version);
    return own && (version.reading.logOf?.(own) ?? '');
  });
  if (log && editedLog?.startsWith(log.trimEnd()) === false) changes.push('changes the existing text of its log');
  const isSameOrder = isDeepStrictEqual([...before.byId.keys()], [...after.byId.keys()]);
  return changes.length > 0 || isSameOrder ? changes : ['reorders the tasks'];
}

function differing(before: Facts, after: Facts): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (name) => !isDeepStrictEqual(before[name] ?? null, after[name] ?? null),
  );
}
