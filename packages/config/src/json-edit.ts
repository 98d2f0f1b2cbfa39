import { findNodeAtOffset, getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { applyEdits, type Edit } from './json-text.js';

const blockComments = String.raw`(?:[ \t]*/\*(?:(?!\*/).)*\*/)*`;
/** What follows a value where no other does on its line: comments, and its comma. */
const restOfLine = new RegExp(String.raw`^${blockComments}[ \t]*(,?)${blockComments}[ \t]*(?://.*)?(?=[\r\n])`);

/** Adds a value to the end of a list, or under a key to an object, laid out like its neighbours. */
export function addChild(text: string, container: Node, key: string | undefined, value: unknown): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const { unit, lineEnd } = styleOf(text);
  if (!last) {
    const outer = indentOf(text, container);
    const child = unit
      ? `${lineEnd}${outer}${unit}${label}${layOut(text, value, outer + unit)}${lineEnd}${outer}`
      : label + inline(value);
    const inside = text.slice(container.offset + 1, container.offset + container.length - 1);
    return applyEdits(text, [
      { offset: container.offset + 1, length: inside.trim() ? 0 : inside.length, content: child },
    ]);
  }
  const end = endWithComments(text, last);
  if (!startsLine(text, last))
    return applyEdits(text, [{ offset: end, length: 0, content: `, ${label}${inline(value)}` }]);
  const indent = indentOf(text, last);
  const isCompact =
    !/[\r\n]/.test(text.slice(last.offset, end)) && (key === undefined ? last : last.children?.[1])?.type === 'object';
  // A comment at the end of the last line stays with that line.
  const [tail = '', comma = ''] = restOfLine.exec(text.slice(end)) ?? [];
  const child = `${lineEnd}${indent}${label}${isCompact && key !== undefined ? inline(value) : layOut(text, value, indent)}${comma}`;
  return applyEdits(text, [{ offset: end, length: tail.length, content: (comma ? '' : ',') + tail + child }]);
}

/** Replaces a value, or a key. One that stood on a single line stays there. */
export function replaceNode(text: string, node: Node, value: unknown): string {
  const isSpread = /[\r\n]/.test(text.slice(node.offset, node.offset + node.length));
  const content = isSpread ? layOut(text, value, indentOf(text, node)) : inline(value);
  return applyEdits(text, [{ offset: node.offset, length: node.length, content }]);
}

/** Gives an object these members. Comments, and the members that stay the same, keep their text. */
export function reviseObject(text: string, object: Node, members: Record<string, unknown>): string {
  const wanted = new Map(Object.entries(members).filter(([, value]) => value !== undefined));
  const written = (object.children ?? []).map(({ children }) => children as [Node, Node]);
  const added = [...wanted].find(([name]) => !written.some(([key]) => key.value === name));
  const [key, value] =
    written.find(
      ([key, value]) => JSON.stringify(getNodeValue(value)) !== JSON.stringify(wanted.get(key.value as string)),
    ) ?? [];
  let edited: string;
  // A member is added before any is removed, so that there is a neighbour to take the layout from.
  if (added) edited = addChild(text, object, ...added);
  else if (!key || !value) return text;
  else if (wanted.has(key.value as string)) edited = replaceNode(text, value, wanted.get(key.value as string));
  else edited = removeChild(text, key.parent as Node);
  return reviseObject(edited, findNodeAtOffset(parseTree(edited) as Node, object.offset) as Node, members);
}

/** Removes an item or a property with its comma. A line that it has to itself goes too, with the comments on it. */
export function removeChild(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const [own] = commaAfter(text, child);
  const comma = own ?? (previous && commaAfter(text, previous)[0]);
  const rest = restOfLine.exec(text.slice(child.offset + child.length))?.[0];
  const before = text.slice(0, child.offset);
  if (rest !== undefined && startsLine(text, child)) {
    const offset = before.search(/(\r\n|\r|\n)[ \t]*$/);
    const length = child.offset + child.length + rest.length - offset;
    const isElsewhere = comma && (comma.offset < offset || comma.offset >= offset + length);
    return applyEdits(text, [cut(offset, length), ...(isElsewhere ? [comma] : [])]);
  }
  if (own && rest === undefined) {
    const space = text.slice(own.offset + 1).search(/[^ \t]/);
    return applyEdits(text, [cut(child.offset, child.length), cut(own.offset, 1 + space)]);
  }
  const offset = startsLine(text, child) ? child.offset : before.trimEnd().length;
  return applyEdits(text, [cut(offset, child.offset + child.length - offset), ...(comma ? [comma] : [])]);
}

/** The edit that adds items to the end of a list. They stand on one line each where the last item does. */
export function addItems(text: string, list: Node, values: unknown[]): Edit {
  const last = list.children?.at(-1);
  const { lineEnd, unit } = styleOf(text);
  if (!last) {
    const outer = indentOf(text, list);
    const indent = outer + (unit || '  ');
    const items = values.map((value) => lineEnd + indent + layOut(text, value, indent, unit || '  '));
    const inside = text.slice(list.offset + 1, list.offset + list.length - 1);
    const content = values.length > 0 ? items.join(',') + lineEnd + outer : '';
    return { offset: list.offset + 1, length: inside.trim() || !content ? 0 : inside.length, content };
  }
  const end = last.offset + last.length;
  const indent = indentOf(text, last);
  const isSpread = /[\r\n]/.test(text.slice(last.offset, end));
  const items = values.map((value) => (isSpread ? layOut(text, value, indent, unit || '  ') : inline(value)));
  if (!startsLine(text, last)) return { offset: end, length: 0, content: items.map((item) => `, ${item}`).join('') };
  // A comment at the end of the last line stays with that line.
  const [tail = '', comma = ''] = /^([ \t]*,)?(?:[ \t]*\/\/.*)?/.exec(text.slice(end)) ?? [];
  const added = items.map((item) => lineEnd + indent + item).join(',');
  return { offset: end, length: tail.length, content: added ? (comma ? '' : ',') + tail + added + comma : tail };
}

/** The edits that remove these items of a list, each with its comma and the space before it. Comments stay. */
export function removeItems(text: string, list: Node, items: Set<Node>): Edit[] {
  const children = list.children ?? [];
  const edits = children.flatMap((child, index) => {
    if (!items.has(child)) return [];
    const previous = children[index - 1];
    const before = text.slice(previous ? previous.offset + previous.length : list.offset + 1, child.offset);
    const gap = before.slice(before.trimEnd().length);
    // A comment keeps its line, and a line end after it, or it would swallow what follows.
    const endsLine = /^[ \t,]*[\r\n]/.test(text.slice(child.offset + child.length));
    const space = !before.includes('//') ? gap.length : endsLine ? gap.replace(/^[ \t]+/, '').length : 0;
    return [cut(child.offset - space, child.length + space), ...commaAfter(text, child)];
  });
  const last = children.at(-1);
  const lastKept = children.findLast((child) => !items.has(child));
  const isOrphaned = last && lastKept && last !== lastKept && commaAfter(text, last).length === 0;
  return isOrphaned ? [...edits, ...commaAfter(text, lastKept)] : edits;
}

/** JSON as Prettier lays it out, which puts a short list of texts on one line. `nx format:check` objects to any other. */
export function formatJson(value: unknown, unit = '  ', width = 80): string {
  const list = /^([ \t]*"(?:[^"\\]|\\.)*": )\[\n((?:[ \t]*".*",?\n)+)[ \t]*\](,?)$/gm;
  return JSON.stringify(value, null, unit).replace(list, (spread, key: string, items: string, comma: string) => {
    const line = `${key}[${items.trim().replace(/\n[ \t]*/g, ' ')}]${comma}`;
    return line.length <= width ? line : spread;
  });
}

function cut(offset: number, length: number): Edit {
  return { offset, length, content: '' };
}

/** The edit that removes a child's comma, which may stand behind comments that hold others. */
function commaAfter(text: string, { offset, length }: Node): Edit[] {
  const gap = /(?:\s|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
  gap.lastIndex = offset + length;
  gap.test(text);
  return text[gap.lastIndex] === ',' ? [cut(gap.lastIndex, 1)] : [];
}

function endWithComments(text: string, { offset, length }: Node): number {
  return offset + length + (new RegExp(`^${blockComments}`).exec(text.slice(offset + length))?.[0].length ?? 0);
}

function layOut(text: string, value: unknown, indent: string, unit = styleOf(text).unit): string {
  return formatJson(value, unit, 80 - indent.length).replaceAll('\n', styleOf(text).lineEnd + indent);
}

function inline(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, '')
    .replace(/\n */g, ' ');
}

function styleOf(text: string): { unit: string; lineEnd: string } {
  return { unit: /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? '', lineEnd: /\r\n|\r|\n/.exec(text)?.[0] ?? '\n' };
}

function lineBefore(text: string, { offset }: Node): string {
  return text.slice(Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1, offset);
}

function startsLine(text: string, node: Node): boolean {
  return lineBefore(text, node).trim() === '';
}

function indentOf(text: string, node: Node): string {
  return /^[ \t]*/.exec(lineBefore(text, node))?.[0] ?? '';
}
