import { distance } from 'fastest-levenshtein';
import type { Node } from 'jsonc-parser';
import { member, plainKey, RalphError } from '#config';
import { type Document, entries, refuseRepeats } from './document.js';

const otherWords = new Set(['modules', 'modes', 'nodes', 'codes', 'notes', 'line', 'title', 'role', 'date', 'note']);

/** Other keys are welcome, but a known key that is misspelt or repeated would switch a check off without a word. */
export function refuseSlips(document: Document, object: Node, known: string[]): void {
  const written = entries(object);
  const recognised = written.flatMap(({ name, key }) =>
    known.filter((word) => plainKey(word) === plainKey(name)).map((word) => ({ name: word, key })),
  );
  refuseRepeats(document, recognised, 'key');
  const absent = known.filter((word) => !member(object, word));
  for (const { name, key } of written) {
    const meant = absent.find((word) => isSlip(plainKey(name), plainKey(word)));
    if (!meant) continue;
    throw new RalphError(`${document.at(key)} ${JSON.stringify(name)} would be ignored. Did you mean "${meant}"?`);
  }
}

function isSlip(typed: string, word: string): boolean {
  if (otherWords.has(typed)) return false;
  return distance(typed, word) <= (word.length > 4 ? 2 : 1) || typed === `data${word}` || typed === `domain${word}`;
}
