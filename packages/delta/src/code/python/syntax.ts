import type { Node } from 'web-tree-sitter';
import { children } from './expression.js';

export function syntaxError(file: string, line: number): string {
  return `${file}:${line} has a syntax error. Fix it and run again.`;
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

export function errorLine(node: Node): number | undefined {
  if (!node.hasError && !node.isMissing) return undefined;
  const broken = node.children.filter((child) => child.hasError || child.isMissing);
  if (broken.length === 0 || node.isError) return lineOf(broken.find(({ isError }) => isError) ?? node);
  // The grammar predates the defaults of type parameters, as in `class Page[T = int]`.
  const parameters = node.childForFieldName('type_parameters');
  const isSound = (child: Node): boolean => child.id === parameters?.id && /=[^]*]$/.test(child.text);
  return firstLine(broken.filter((child) => !isSound(child)).map(errorLine));
}

/** An error outside every class and function, which may be the rest of any of them. */
export function looseErrorLine(root: Node): number | undefined {
  if (root.isError) return errorLine(root);
  return firstLine(children(root).map((node) => (node.type.endsWith('_definition') ? undefined : errorLine(node))));
}

/** The parser takes some things that Python refuses without a word, and then loses fields. */
export function classErrorLine(statement: Node, body: Node[]): number | undefined {
  let next = statement.nextNamedSibling;
  while (next?.type === 'comment') next = next.nextNamedSibling;
  const isCutShort = next !== null && next.startPosition.column > statement.startPosition.column;
  const open = body.find((node) => node.type === 'expression_statement' && runsOn(node.firstNamedChild));
  const suspect = body.length === 0 ? statement : (open ?? (isCutShort ? next : undefined));
  return errorLine(statement) ?? (suspect ? lineOf(suspect) : undefined);
}

/** Whether a line that ends in `:` or `=` has taken the next line for its rest. */
function runsOn(node: Node | null): boolean {
  if (node?.type !== 'assignment' || node.text.includes('\\\n')) return false;
  const parts = node.children.filter(({ type }) => type !== 'comment');
  return parts.some((part, at) => part.startPosition.row > (parts[at - 1]?.endPosition.row ?? Infinity));
}

function firstLine(lines: (number | undefined)[]): number | undefined {
  return lines.find((line) => line !== undefined);
}
