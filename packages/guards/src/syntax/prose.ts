import { ts } from 'ts-morph';
import { descendants, parse, type Source } from './parse.js';

/** The text with blanks for what only a parser can tell from code: templates, patterns and the text of JSX. */
export function withoutProse(source: Source): string {
  const parts: string[] = [];
  let end = 0;
  for (const node of descendants(parse(source))) {
    if (!ts.isJsxText(node) && !ts.isRegularExpressionLiteral(node) && !ts.isTemplateLiteralToken(node)) continue;
    const start = ts.isJsxText(node) ? node.pos : node.getStart();
    const text = source.text.slice(start, node.end);
    // A word or two may be what a condition looks for.
    const isShort = /^(`[\w-]*`|\/[\w|.\\()^$-]+\/\w*)$/.test(text);
    parts.push(source.text.slice(end, start), isShort ? `'${text.slice(1, -1)}'` : text.replace(/[^\n]/g, ' '));
    end = node.end;
  }
  return parts.join('') + source.text.slice(end);
}
