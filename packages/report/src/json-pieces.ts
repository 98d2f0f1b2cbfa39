export interface Layout {
  /** How many levels are taken apart. What lies deeper is one piece. */
  depth: number;
  indent?: number;
  /** As for `JSON.stringify`, but it must leave objects and lists as they are. */
  replacer?: (key: string, value: unknown) => unknown;
  /** Keeps the JSON of the lowest level's objects for the next time, so one that changes must be taken out. */
  kept?: WeakMap<object, string>;
}

/** The text of `JSON.stringify` for plain data, in pieces. As one string, a long report takes several times its size. */
export function* jsonPieces(value: unknown, layout: Layout, level = 0, key = ''): Generator<string, void, void> {
  const { depth, indent = 0, replacer, kept } = layout;
  const lineAt = (at: number): string => (indent > 0 ? `\n${' '.repeat(indent * at)}` : '');
  if (typeof value !== 'object' || value === null)
    return yield JSON.stringify((replacer ? replacer(key, value) : value) ?? null);
  if (level >= depth) {
    const text = kept?.get(value) ?? JSON.stringify(value, replacer, indent).replaceAll('\n', lineAt(level));
    kept?.set(value, text);
    return yield text;
  }
  const isList = Array.isArray(value);
  const line = lineAt(level + 1);
  let isFirst = true;
  yield isList ? '[' : '{';
  for (const [name, part] of isList ? value.entries() : Object.entries(value)) {
    if (part === undefined && !isList) continue;
    yield `${isFirst ? '' : ','}${line}${isList ? '' : `${JSON.stringify(name)}:${indent > 0 ? ' ' : ''}`}`;
    yield* jsonPieces(part, layout, level + 1, String(name));
    isFirst = false;
  }
  yield `${isFirst ? '' : lineAt(level)}${isList ? ']' : '}'}`;
}
