import type { Field } from '../model.js';
import { flagsOf, readExpression } from './type-expression.js';

export type Typed = Pick<Field, 'type' | 'optional' | 'nullable'>;

type Claim = 'optional' | 'required' | 'notNull' | 'nullable' | 'default' | 'doubt' | 'nothing';

const value = String.raw`(?:'[^']*'|"[^"]*"|[^\s,;()]*\([^)]*\)|[^\s,;()]+)`;
const target = String.raw`[\w."]+(?:\s*\([\w\s,"]+\))?`;
const patterns: [Claim, string][] = [
  ['optional', 'optional|not required'],
  ['notNull', 'not[ _]null(?:able)?|non-?null(?:able)?'],
  ['required', 'required|mandatory|primary[ _]key|pk'],
  ['nullable', 'nullable|null'],
  ['default', String.raw`(?:defaults? to\s|default\s*[:=]|default\b|=)\s*${value}`],
  ['nothing', String.raw`(?:foreign[ _]key|fk)(?:\s*(?:to\s|references\s|->|→|:)\s*${target}|\s+\w+\.\w+)?`],
  ['nothing', String.raw`references\s+${target}|on (?:delete|update) (?:set \w+|no action|\w+)`],
  ['nothing', String.raw`check\s*\((?:[^()]|\([^()]*\))*\)|(?:min|max)(?:imum|[ _]?length)?\s*[:=]?\s*-?[\d.]+`],
  ['nothing', String.raw`[<>]=?\s*-?[\d.]+|unique|index(?:ed)?|unsigned|auto[ _-]?(?:increment|generated)|read-?only`],
];
const modifiers = patterns.map(([claim, source]) => ({
  claim,
  pattern: new RegExp(String.raw`^[\s,;]*(?:${source})(?![\w-])`, 'i'),
}));

// PostgreSQL quotes the name of a type that has capitals, which then looks like a literal.
const quotedSqlType = /^"(\w+)"(?=\[]|\s+(?:not null|null|default)\b)/i;

// Nothing longer is a type, and reading it recurses.
const longestText = 2000;

/**
 * Reads a type as people write it in a spec: TypeScript, Python, SQL or a few words. The names of the spec's models
 * come before built-in words, so that a model may be called `Email`.
 */
export function parseTypeText(written: string, models: ReadonlySet<string> = new Set()): Typed {
  const text = written.trim();
  const unknown = { kind: 'unknown', text } as const;
  if (text.length > longestText) return { type: unknown };
  const claims = new Set<Claim>();
  const plain = text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const lead = /^(?:(?:optional|required|nullable|unique)(?:,?\s+(?![\s[<])|$))+/i.exec(plain)?.[0] ?? '';
  takeModifiers(lead, claims);
  const body = plain.slice(lead.length).replace(quotedSqlType, '$1');
  const onlyModifiers = new Set(claims);
  if (takeModifiers(body, onlyModifiers) === '') return withClaims({ type: unknown }, onlyModifiers);
  const expression = readExpression(body, models);
  if (!expression?.shape || !readRemarks(expression.rest, claims)) return { type: unknown };
  const { shape, ...rest } = expression;
  // One number is an example of a value more often than the only value allowed.
  const isUnknown = shape.kind === 'unknown' || /^-?[\d.]+$/.test(body);
  const flags = flagsOf(isUnknown && !rest.null && !rest.undefined ? { either: rest.either } : rest);
  return withClaims({ type: isUnknown ? unknown : shape, ...flags }, claims);
}

/** False where the text goes on as a sentence, as in `number of days`: its first word was then no type. */
function readRemarks(text: string, claims: Set<Claim>): boolean {
  const rest = takeModifiers(text, claims);
  if (rest === '') return true;
  const remark = /^\(((?:[^()]|\([^()]*\))*)\)(.*)$|^(?:--?\s|[–—#:]|\/\/|\.\s|e\.g\.)(.*)$/s.exec(rest);
  if (!remark) return false;
  const inside = remark[1] ?? remark[3] ?? '';
  if (/^\s*(array|list)\b/i.test(inside)) return false;
  for (const part of inside.split(/[,;]/)) {
    const found = new Set<Claim>();
    if (takeModifiers(part, found) === '') found.forEach((claim) => claims.add(claim));
    else if (/\b(null|none|optional|required|default|absent|omit|missing|only|if\b|when\b)/i.test(part))
      claims.add('doubt');
  }
  return readRemarks(remark[2] ?? '', claims);
}

function takeModifiers(text: string, claims: Set<Claim>): string {
  const modifier = modifiers.find(({ pattern }) => pattern.test(text));
  if (!modifier) return text.replace(/^[\s,;]*(\.$)?/, '');
  claims.add(modifier.claim);
  const [taken = ''] = modifier.pattern.exec(text) ?? [];
  if (modifier.claim === 'default' && /\b(null|none)$/i.test(taken)) claims.add('nullable');
  return takeModifiers(text.slice(taken.length), claims);
}

function withClaims({ type, optional, nullable }: Typed, claims: Set<Claim>): Typed {
  if (claims.has('doubt')) [optional, nullable] = [optional || undefined, nullable || undefined];
  if (claims.has('nullable')) [optional, nullable] = [optional || undefined, true];
  if (claims.has('required') || claims.has('notNull')) [optional, nullable] = [optional ?? false, nullable ?? false];
  if (claims.has('optional')) [optional, nullable] = [true, claims.has('notNull') ? false : nullable || undefined];
  if (claims.has('default')) optional = undefined;
  return { type, ...(optional !== undefined && { optional }), ...(nullable !== undefined && { nullable }) };
}
