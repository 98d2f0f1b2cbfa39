import type { Field, Shape } from '../model.js';
import { excludesNull, shapeOfWord } from './type-words.js';
import { enumOf, unionOf } from '../union.js';

export interface Expression {
  /** None for a bare `null` or `undefined`. */
  shape?: Shape;
  /** Written as in TypeScript, where what is not said to be null or absent is neither. */
  exact?: boolean;
  null?: boolean;
  undefined?: boolean;
  /** `string?` and `Optional[str]`, which people use for both. */
  either?: boolean;
}

interface Cursor {
  rest: string;
  depth: number;
  models: ReadonlySet<string>;
}

export const deepestObject = 3;
const closers: Record<string, RegExp> = { '<': /^>/, '[': /^]/, '(': /^\)/ };
const quoted = /^(?:'([^']*)'|"([^"]*)"|`([^`$]*)`)/;

/** Reads the type at the start of a text, and returns what follows it too. */
export function readExpression(text: string, models: ReadonlySet<string>): (Expression & { rest: string }) | undefined {
  const cursor = { rest: text, depth: 0, models };
  const expression = union(cursor);
  return expression && { ...expression, rest: cursor.rest };
}

export function flagsOf(expression: Expression): Pick<Field, 'optional' | 'nullable'> {
  if (expression.either) return { optional: true, nullable: expression.null };
  if (!expression.exact) return {};
  return { optional: expression.undefined ?? false, nullable: expression.null ?? false };
}

function union(cursor: Cursor): Expression | undefined {
  const start = cursor.rest;
  take(cursor, /^\|/);
  const parts = separated(cursor, /^(\||or\b)/, suffixed);
  return parts && joined(parts, start.slice(0, start.length - cursor.rest.length).trim());
}

function joined(parts: Expression[], text: string): Expression {
  if (parts.length === 1) return parts[0] as Expression;
  const shapes = parts.flatMap(({ shape }) => shape ?? []);
  // `OPEN | CLOSED` may list values as well as types.
  const isValues = shapes.length > 1 && shapes.some((shape) => 'name' in shape && !/[a-z]/.test(shape.name ?? ''));
  const any = (key: keyof Expression): true | undefined => parts.some((part) => part[key]) || undefined;
  return {
    shape: isValues ? { kind: 'unknown', text } : unionOf(shapes, text),
    exact: true,
    null: any('null'),
    undefined: any('undefined'),
    either: any('either'),
  };
}

function suffixed(cursor: Cursor): Expression | undefined {
  let expression = primary(cursor);
  while (expression) {
    if (take(cursor, /^(\[\s*]|array\b|list\b)/i)) expression = arrayOf(expression, expression.exact);
    else if (take(cursor, /^\?/)) expression = { ...expression, either: true };
    else if (take(cursor, /^!/)) expression = { ...expression, exact: true };
    else break;
  }
  return expression;
}

function primary(cursor: Cursor): Expression | undefined {
  const literal = take(cursor, quoted);
  if (literal) return { shape: enumOf([literal[1] ?? literal[2] ?? literal[3] ?? '']), exact: true };
  const number = take(cursor, /^-?\d+(\.\d+)?/);
  if (number) return { shape: enumOf([Number(number[0])]), exact: true };
  if (take(cursor, /^\{/)) return inlineObject(cursor);
  const bracket = take(cursor, /^[([]/)?.[0];
  if (bracket) {
    const inner = union(cursor);
    if (!inner || !take(cursor, closers[bracket] as RegExp)) return undefined;
    return bracket === '(' ? inner : arrayOf(inner, inner.exact);
  }
  if (take(cursor, /^(an? )?(array|list|set) of\b/i)) {
    const plural = /^\s*(\w+)s\b/.exec(cursor.rest)?.[1];
    if (plural && shapeOfWord(plural)) cursor.rest = cursor.rest.replace(`${plural}s`, plural);
    const items = primary(cursor);
    return items && arrayOf(items, false);
  }
  const values = take(cursor, /^(?:enum|one of)\s*:?\s*(?:[([{<]([^)\]}>]+)[)\]}>]|([^()]+[,|][^()]+))/i);
  if (values) return listedValues(values[1] ?? values[2] ?? '', values[1] !== undefined);
  take(cursor, /^(readonly\s+|unsigned\s+|typing\.|datetime\.|uuid\.|decimal\.)/i);
  const word = take(cursor, /^(date-time|[\p{L}_][\p{L}\p{N}_]*)/iu)?.[0];
  if (!word) return undefined;
  return /^(<|\[(?!\s*]))/.test(cursor.rest) ? generic(word, cursor) : named(word, cursor);
}

function named(word: string, cursor: Cursor): Expression {
  if (cursor.models.has(word) && /^\p{Lu}/u.test(word)) return { shape: { kind: 'object', name: word }, exact: true };
  if (/^(null|none|nil)$/i.test(word)) return { null: true };
  if (word === 'undefined') return { undefined: true };
  if (/^(array|list)$/i.test(word)) return arrayOf({}, false);
  const shape = shapeOfWord(word);
  if (shape) {
    take(cursor, /^(precision|varying)\b/i);
    const size = take(cursor, /^\(\s*(\d+|max)\s*(,\s*\d+\s*)?\)/i);
    // MySQL has no other way to write a boolean.
    if (/^tinyint\(1\)$/i.test(word + (size?.[0] ?? ''))) return { shape: { kind: 'unknown', text: 'tinyint(1)' } };
    take(cursor, /^with(out)? time ?zone\b/i);
    return { shape, exact: !size && excludesNull(word) };
  }
  if (!/^\p{Lu}/u.test(word)) return { shape: { kind: 'unknown', text: word } };
  return { shape: { kind: 'object', name: word }, exact: /\p{Ll}/u.test(word) };
}

function generic(word: string, cursor: Cursor): Expression | undefined {
  const start = cursor.rest;
  const closer = closers[take(cursor, /^[<[]/)?.[0] ?? ''] as RegExp;
  const parts = separated(cursor, /^,/, union);
  if (!parts?.[0] || !take(cursor, closer)) return undefined;
  const text = word + start.slice(0, start.length - cursor.rest.length);
  if (/^(optional|option|maybe)$/i.test(word)) return { ...parts[0], either: true };
  if (/^nullable$/i.test(word)) return { ...parts[0], exact: true, null: true };
  if (/^(union|literal)$/i.test(word)) return joined(parts, text);
  if (/^(array|readonlyarray|list|set|sequence|vec)$/i.test(word)) return arrayOf(parts[0], true);
  if (shapeOfWord(word)?.kind === 'object') return { shape: { kind: 'object' }, exact: true };
  return { shape: { kind: 'unknown', text } };
}

function listedValues(list: string, isBracketed: boolean): Expression | undefined {
  const items = list.match(/'[^']*'|"[^"]*"|[^,|\s][^,|]*/g)?.map((item) => item.trim()) ?? [];
  const isDoubtful = (item: string): boolean =>
    !quoted.test(item) &&
    (/\.\.\.|…|^etc\b|[:=]/.test(item) || (!isBracketed && /\s|^(optional|required|null)/.test(item)));
  // `enum(Status)` names a type, and a list without brackets may run on into remarks.
  if (items.some(isDoubtful) || (items.length < 2 && !quoted.test(items[0] ?? ''))) return undefined;
  const values = items.map((item) => (quoted.test(item) ? item.slice(1, -1) : /^-?\d+$/.test(item) ? +item : item));
  return { shape: enumOf(values) };
}

function inlineObject(cursor: Cursor): Expression | undefined {
  const fields: Field[] = [];
  cursor.depth += 1;
  while (!take(cursor, /^\}/)) {
    const key = take(cursor, /^["']?([\p{L}\p{N}_$]+)["']?(\??)\s*:/u);
    const value = key && union(cursor);
    if (!key || !value?.shape) return undefined;
    const flags = key[2] ? { optional: true, nullable: value.null ?? false } : flagsOf(value);
    fields.push({ name: key[1] as string, type: value.shape, ...flags });
    take(cursor, /^[,;]/);
  }
  cursor.depth -= 1;
  const isListed = fields.length > 0 && cursor.depth < deepestObject;
  return { shape: isListed ? { kind: 'object', fields } : { kind: 'object' }, exact: true };
}

function arrayOf({ shape }: Expression, exact: boolean | undefined): Expression {
  return { shape: { kind: 'array', items: shape ?? { kind: 'unknown', text: '' } }, exact };
}

function separated(cursor: Cursor, separator: RegExp, read: typeof union): Expression[] | undefined {
  const parts: Expression[] = [];
  do {
    const part = read(cursor);
    if (!part) return undefined;
    parts.push(part);
  } while (take(cursor, separator));
  return parts;
}

function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | undefined {
  const rest = cursor.rest.trimStart();
  const match = pattern.exec(rest) ?? undefined;
  if (match) cursor.rest = rest.slice(match[0].length);
  return match;
}
