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
  return changes.reduce((edited, { model, change }) => {
    const { root } = parse(edited);
    const log = member(root, 'changelog');
    const entry = { date, model, change, reason };
    const line = `${date}: ${change} ${reason}`;
    if (!log) return addChild(edited, root, 'changelog', [entry]);
    if (log.type === 'object') return addChild(edited, log, freeKey(log, date), `${change} ${reason}`);
    if (log.type !== 'array') return replaceNode(edited, log, log.value ? [log.value, line] : [entry]);
    return addChild(edited, log, undefined, log.children?.at(-1)?.type === 'string' ? line : entry);
  }, text);
}

function freeKey(object: Node, key: string): string {
  let free = key;
  for (let count = 2; member(object, free); count++) free = `${key} (${count})`;
  return free;
}
