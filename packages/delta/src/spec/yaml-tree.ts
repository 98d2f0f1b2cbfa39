import type { Node } from 'jsonc-parser';
import { isAlias, isMap, isScalar, isSeq, parseDocument, type ParsedNode, visit, type Alias } from 'yaml';
import { lineAndColumn, RalphError } from '#config';

// Aliases can multiply a short text beyond any memory.
const mostNodes = 5_000_000;

const noBreakSpace = 'a no-break space stands where an ordinary one must';

// The parser's message for each of these is about implicit keys.
const pastedText = [
  { pattern: /^<{7} /m, cause: 'it holds a merge conflict' },
  { pattern: /^```/m, cause: 'it is wrapped in a Markdown code fence, which must go' },
  { pattern: /(?<=^ *(?:-|[\w$'"]+:)?)\u00a0/m, cause: noBreakSpace },
];

/** Parses YAML into the tree that JSON gives, so that one reader serves both. */
export function parseYaml(file: string, text: string): Node {
  const invalid = (offset: number, cause: string): RalphError =>
    new RalphError(`${file}:${lineAndColumn(text, offset)} is not valid YAML: ${cause}. Fix the file and run again.`);
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), { prettyErrors: false, uniqueKeys: false });
  const [error] = document.errors;
  if (error) {
    const pasted = pastedText.find(({ pattern }) => pattern.test(text));
    if (pasted) throw invalid(text.search(pasted.pattern), pasted.cause);
    throw invalid(error.pos[0], error.code === 'MULTIPLE_DOCS' ? 'it holds several documents' : error.message);
  }

  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();
  visit(document, {
    Node(role, node) {
      // YAML takes such an indent for a part of the key, which then stands at the wrong level.
      if (role === 'key' && text[node.range?.[0] ?? -1] === '\u00a0') throw invalid(node.range?.[0] ?? 0, noBreakSpace);
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });

  let count = 0;
  const convert = (node: ParsedNode | null, near: number, within: unknown[]): Node => {
    const place = { offset: node?.range[0] ?? near, length: 0 };
    if ((count += 1) > mostNodes) throw invalid(place.offset, 'its aliases make it too large');
    if (isAlias(node)) {
      const target = targets.get(node);
      if (!target) throw invalid(place.offset, `*${node.source} has no anchor before it`);
      if (within.includes(target)) throw invalid(place.offset, `*${node.source} holds itself, which needs a $ref`);
      return convert(target as ParsedNode, place.offset, within);
    }
    const child = (item: ParsedNode | null): Node => convert(item, place.offset, [...within, node]);
    if (isSeq(node)) return { ...place, type: 'array', children: node.items.map(child) };
    if (isMap(node)) {
      const properties = node.items.map(({ key, value }): Node => {
        const name = child(key);
        return { ...place, type: 'property', children: [{ ...name, value: String(name.value) }, child(value)] };
      });
      return { ...place, type: 'object', children: merged(properties) };
    }
    const value: unknown = isScalar(node) ? node.value : null;
    if (value === null) return { ...place, type: 'null', value };
    if (typeof value === 'number' || typeof value === 'boolean')
      return { ...place, type: typeof value as 'number', value };
    return { ...place, type: 'string', value: typeof value === 'string' ? value : node?.source };
  };
  return convert(document.contents, 0, []);
}

/** Applies `<<`, whose keys give way to the map's own. */
function merged(properties: Node[]): Node[] {
  const nameOf = (property: Node): unknown => property.children?.[0]?.value;
  const taken = new Set(properties.map(nameOf));
  return properties.flatMap((property) => {
    const value = property.children?.[1];
    if (nameOf(property) !== '<<' || !value) return property;
    return (value.type === 'array' ? (value.children ?? []) : [value])
      .flatMap(({ children = [] }) => children)
      .filter((inherited) => !taken.has(nameOf(inherited)) && taken.add(nameOf(inherited)));
  });
}
