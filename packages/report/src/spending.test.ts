import { expect, test } from 'vitest';
import { soFar } from './live-lines.js';
import { spendingLine } from './spending.js';

test.each([
  [0.256, 0, '$0.26'],
  [0.001, 0, 'under $0.01'],
  [0.256, 1, 'at least $0.25'],
  [0.001, 1, 'at least $0.00'],
])('a cost of %d with %d silent calls reads "%s" wherever it is shown', (costUsd, callsWithoutCost, words) => {
  const startedAt = '2026-01-01T00:00:00Z';
  expect(soFar({ startedAt, usage: { calls: 2, costUsd, callsWithoutCost } })).toContain(`, ${words} so far`);
  expect(spendingLine([[2, callsWithoutCost, costUsd, 1200]])).toBe(
    `Cost: ${words}, for 2 agent calls and 1,200 tokens.`,
  );
});
