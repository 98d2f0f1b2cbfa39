import { afterEach, expect, test, vi } from 'vitest';
import { troubleFromWords } from './trouble.js';

afterEach(() => vi.useRealTimers());

test.each([
  ['try again in 20s.', new Date(2030, 0, 1, 9, 0, 20)],
  ['try again at 3:05 PM.', new Date(2030, 0, 1, 15, 6)],
  ['try again at Jan 2nd, 2030 12:05 AM.', new Date(2030, 0, 2, 0, 6)],
  ['try again later.', undefined],
])('the reset time is read from "%s"', (words, time) => {
  vi.setSystemTime(new Date(2030, 0, 1, 9));
  expect(troubleFromWords('codex', `You’ve hit your usage limit, ${words}`).resetsAt).toBe(time?.getTime());
});

test('a status code outweighs the words around it', () => {
  expect(troubleFromWords('codex', 'unexpected status 503: authentication is down').kind).toBe('unavailable');
  expect(troubleFromWords('codex', 'unexpected status 403: try again').kind).toBe('unusable');
});

test('an unknown message names no trouble', () => {
  expect(troubleFromWords('codex', 'Invalid image in request')).toBeUndefined();
});
