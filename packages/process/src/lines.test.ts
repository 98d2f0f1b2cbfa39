import { expect, test } from 'vitest';
import { splitLines } from './lines.js';

const megabyte = 'x'.repeat(1024 * 1024);

test.each([
  ['a line in pieces is one line', ['a', 'b\nc', 'd\n'], ['ab', 'cd']],
  ['CRLF ends a line, also when it is split', ['a\r\nb\r', '\n'], ['a', 'b']],
  ['empty lines are left out', ['\n\r\na\n\n'], ['a']],
  ['a last line needs no end', ['a\nb'], ['a', 'b']],
  ['an overlong line is left out whole', ['a\n', ...Array(5).fill(megabyte), 'rest\nb\n'], ['a', 'b']],
])('%s', (_, pieces, expected) => {
  const lines = [];
  const take = splitLines((line) => lines.push(line));
  for (const piece of pieces) take(piece);
  take('', true);
  expect(lines).toEqual(expected);
});
