import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Excerpt, excerpt } from './excerpt.js';

test('a text within the limit is whole, and a longer one keeps its start and more of its end', () => {
  expect(excerpt('01234567', 8)).toBe('01234567');
  expect(excerpt('0123456789', 8)).toBe('01\n[… 2 characters left out …]\n456789');
});

test('pieces give the same excerpt as their whole, and no character is cut in half', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '😀') })), fc.nat(40), (pieces, limit) => {
      const collector = new Excerpt(limit);
      for (const piece of pieces) collector.add(piece);
      const text = collector.toString();
      expect(text).toBe(excerpt(pieces.join(''), limit));
      expect(text.isWellFormed()).toBe(true);
      expect(text.replace(/\n.*\n/, '').length).toBeLessThanOrEqual(limit);
    }),
    { seed: 7, numRuns: 300 },
  );
});
