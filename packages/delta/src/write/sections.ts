import type { Node } from 'jsonc-parser';
import { addChild, member, replaceNode } from '#config';
import type { Pin } from '../spec/context.js';
import type { Parse } from './definitions.js';

export interface Change {
  model: string;
  change: string;
}

export function withPin(text: string, parse: Parse, model: string, pin: string | Pin): string {
  const path = ['naming_enforcement', 'model_names', model];
  let object = parse(text).root;
  for (;;) {
    const key = path.shift() as string;
    const value = path.reduceRight<unknown>((inner, step) => ({ [step]: inner }), pin);
    const next = path.length > 0 ? member(object, key) : undefined;
    if (!next) return addChild(text, object, key, value);
    if (next.type !== 'object') return replaceNode(text, next, value);
    object = next;
  }
}

/** Adds entries in the form that the changelog has: a list of objects or of texts, or a map. */
export function withChangelog(text: string, parse: Parse, changes: Change[], date: string, reason: string): string {
  const { root } = parse(text);
  const log = member(root, 'changelog');
  const entries = changes.map(({ model, change }) => ({ date, model, change, reason }));
  const lines = changes.map(({ change }) => `${change} ${reason}`);
  const dated = lines.map((line) => `${date}: ${line}`);
  if (!log) return addChild(text, root, 'changelog', entries);
  if (log.type === 'object') return addChild(text, log, freeKey(log, date), lines);
  const last = log.children?.at(-1);
  if (log.value) return replaceNode(text, log, [log.value, ...dated]);
  if (!last) {
    const begun =
      log.type === 'array' ? addChild(text, log, undefined, entries[0]) : replaceNode(text, log, entries.slice(0, 1));
    return withChangelog(begun, parse, changes.slice(1), date, reason);
  }
  // Each goes in right after the old last entry, whose position stays valid, so the file is not parsed again.
  return (last.type === 'string' ? dated : entries).reduceRight<string>(
    (edited, entry) => addChild(edited, log, undefined, entry),
    text,
  );
}

function freeKey(object: Node, key: string): string {
  let free = key;
  for (let count = 2; member(object, free); count++) free = `${key} (${count})`;
  return free;
}
