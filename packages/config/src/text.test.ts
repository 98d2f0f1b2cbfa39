import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, lineAndColumn } from './text.js';

const text = '{ "é": "😀" }\r\n';

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', Buffer.from(text, 'utf16le')],
  ['UTF-16 with a mark', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(text, 'utf16le').swap16()],
  ['big-endian UTF-16 with a mark', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('%s is read', (_, bytes) => {
  expect(decodeText(bytes).text).toBe(text);
});

test("Windows' code page keeps its curly quotes", () => {
  expect(decodeText(Buffer.from([0x93, 0xe9, 0x80, 0x94])).text).toBe('“é€”');
});

test('any bytes are written back as they were read', () => {
  const start = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf], [0x7b, 0], [0, 0x7b]);
  fc.assert(
    fc.property(start, fc.uint8Array(), (mark, rest) => {
      const bytes = Buffer.from([...mark, ...rest]);
      const { text, encode } = decodeText(bytes);
      expect(encode(text).toString('hex')).toBe(bytes.toString('hex'));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(['\n', '\r\n', '\r'])('lines that end in %j are counted from 1', (end) => {
  const lines = ['a', '', '\tb'].join(end);
  expect([0, lines.indexOf('b')].map((offset) => lineAndColumn(lines, offset))).toEqual(['1:1', '3:2']);
});
