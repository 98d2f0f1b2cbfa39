import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from './json-pieces.js';

const replace = (key, text) => (key === 'a' ? text : `<${text}>`);
const data = fc.anything({ key: fc.constantFrom('a', 'b', '"\n', '7'), stringUnit: 'binary' });

test('the pieces add up to what JSON.stringify gives, at any depth and indent', () => {
  fc.assert(
    fc.property(data, fc.nat(4), fc.nat(2), (value, depth, indent) => {
      const replacer = (key, part) => (typeof part === 'string' ? replace(key, part) : part);
      expect([...jsonPieces({ value }, { depth, indent, replacer })].join('')).toBe(
        JSON.stringify({ value }, replacer, indent),
      );
    }),
    { numRuns: 500 },
  );
});

test('an object that is kept is worked out once, until it is taken out', () => {
  const [task, kept] = [{ state: 'open' }, new WeakMap()];
  const text = () => [...jsonPieces([task], { depth: 1, kept })].join('');
  text();
  task.state = 'done';
  expect(text()).toBe('[{"state":"open"}]');
  kept.delete(task);
  expect(text()).toBe('[{"state":"done"}]');
});
