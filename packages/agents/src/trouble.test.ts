import { afterEach, expect, test, vi } from 'vitest';
import { troubleFromWords } from './trouble.js';

afterEach(() => vi.useRealTimers());

test.each([
  ['try again in 20s.', new Date(2030, 0, 1, 9, 0, 20)],
  ['try again at 3:05 PM.', new Date(2030, 0, 1, 15, 6)],
  ['try again at Jan 2nd, 2030 12:05 AM.', new Date(2030, 0, 2, 0, 6)],
  ['it will reset in 2 hours 5 minutes.', new Date(2030, 0, 1, 11, 5)],
  ['your quota will reset after 1h2m3s.', new Date(2030, 0, 1, 10, 2, 3)],
  ['try again in 500ms.', new Date(2030, 0, 1, 9, 0, 0, 500)],
  ['try again later.', undefined],
])('the reset time is read from "%s"', (words, time) => {
  vi.setSystemTime(new Date(2030, 0, 1, 9));
  expect(troubleFromWords('codex', `You’ve hit your usage limit, ${words}`).resetsAt).toBe(time?.getTime());
});

test('a status code outweighs the words around it', () => {
  expect(troubleFromWords('codex', 'unexpected status 503: authentication is down').kind).toBe('unavailable');
  expect(troubleFromWords('codex', 'unexpected status 403: try again').kind).toBe('unusable');
});

test('a 429 is a lack of credit only where no wait is offered', () => {
  const words = 'You exceeded your current quota, please check your plan and billing details.';
  expect(troubleFromWords('opencode', words, { status: 429 }).kind).toBe('unusable');
  expect(troubleFromWords('opencode', `${words} Please retry in 9s.`, { status: 429 }).kind).toBe('unavailable');
});

test('an unknown message names no trouble', () => {
  expect(troubleFromWords('codex', 'Invalid image in request')).toBeUndefined();
});
