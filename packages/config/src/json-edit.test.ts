import fc from 'fast-check';
import { getNodeValue } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { addChild, parseJson, removeChild } from './index.js';

const parse = (text) => parseJson('a.json', text, '[]');

test.each([
  ['[1, 2, 3]', 1, '[1, 3]'],
  ['[1, 2]', 1, '[1]'],
  ['[\r\n  1, // one\r\n  2 /* two */ // too\r\n]', 1, '[\r\n  1 // one\r\n]'],
  ['[\n  1 /* a, b */,\n  2\n]', 1, '[\n  1 /* a, b */\n]'],
  ['[\n  1 /* one */,\n  2\n]', 0, '[\n  2\n]'],
  ['[\n  1, // one\n  2]', 1, '[\n  1 // one\n  ]'],
  ['[\n  1, 2, // both\n  3\n]', 1, '[\n  1, // both\n  3\n]'],
])('%j without item %i keeps the comments of the others', (text, index, expected) => {
  expect(removeChild(text, parse(text).children[index])).toBe(expected);
});

test.each([
  ['[\n  1 /* one */\n]', '[\n  1 /* one */,\n  2\n]'],
  ['[\n  1, /* one */\n]', '[\n  1, /* one */\n  2,\n]'],
  ['[1 /* one */]', '[1 /* one */, 2]'],
])('a comment in %j stays with its item when another is added', (text, expected) => {
  expect(addChild(text, parse(text), undefined, 2)).toBe(expected);
});

test('adding and removing change nothing else in a list, wherever its comments and commas stand', () => {
  const gap = fc.array(fc.constantFrom(' ', '\n', '\r\n  ', '/* a, b */', '/* a,\n b */', '// a, b\n'), {
    maxLength: 3,
  });
  const gaps = fc.array(
    gap.map((parts) => parts.join('')),
    { minLength: 7, maxLength: 7 },
  );
  const holds = ([a, b, c, d, e, f, g], hasLastComma) => {
    const text = `[${a}0${b},${c}1${d},${e}2${f}${hasLastComma ? ',' : ''}${g}]`;
    const list = parse(text);
    expect(getNodeValue(parse(addChild(text, list, undefined, 3)))).toEqual([0, 1, 2, 3]);
    for (const child of list.children)
      expect(getNodeValue(parse(removeChild(text, child)))).toEqual([0, 1, 2].filter((item) => item !== child.value));
  };
  fc.assert(fc.property(gaps, fc.boolean(), holds), { seed: Number(process.env.TEST_SEED ?? 1), numRuns: 300 });
});
