import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { findBlocks } from './blocks.js';

/** The first line and depth of each list item outside quotes, as the parser sees the whole document. */
function itemsOfWhole(lines) {
  const visit = (node, depth) =>
    node.type === 'listItem'
      ? [[node.position.start.line - 1, depth], ...node.children.flatMap((child) => visit(child, depth + 1))]
      : node.type === 'list' || node.type === 'root'
        ? node.children.flatMap((child) => visit(child, depth))
        : [];
  // Indented as code, a # is no heading. The parser would take it for one only because indented code is turned off.
  const text = lines.join('\n').replace(/^( {4,})#/gm, '$1x');
  return visit(fromMarkdown(text, { extensions: [{ disable: { null: ['codeIndented'] } }] }), 0);
}

const anyLine = fc
  .tuple(
    fc.constantFrom('', '', '  ', '    '),
    fc.constantFrom(
      '- [ ] a',
      '- [x] b',
      '* c',
      '1. d',
      'text',
      '',
      '',
      '## h',
      '```',
      '```sh',
      '````',
      '~~~',
      '<!--',
      'e -->',
      '> - q',
      '---',
    ),
  )
  .map((parts) => parts.join(''));

test('read piece by piece, a document has the list items that it has as a whole', () => {
  const anyGroup = fc
    .array(anyLine, { minLength: 35, maxLength: 50 })
    .map((lines) => ['- [ ] group', ...lines.map((line) => `  ${line}`)]);
  fc.assert(
    fc.property(
      fc.oneof({ weight: 4, arbitrary: fc.array(anyLine, { maxLength: 14, size: 'max' }) }, anyGroup),
      (lines) => {
        const items = findBlocks(lines).blocks.filter(({ kind }) => kind === 'item');
        expect(items.map(({ first, depth }) => [first, depth])).toEqual(itemsOfWhole(lines));
      },
    ),
    { seed: Number(process.env.TEST_SEED ?? 6), numRuns: Number(process.env.TEST_RUNS ?? 200) },
  );
});
