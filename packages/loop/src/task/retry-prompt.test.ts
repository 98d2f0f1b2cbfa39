import { expect, test } from 'vitest';
import { retrySections } from './retry-prompt.js';

const gate = { kind: 'gate', summary: 'Red.', detail: '7 !== 5' };
const work = { commit: 'b', base: 'a', ref: 'refs/ralph/a' };
const retry = (progress, changed = []) => retrySections({ spent: 1, rejections: [gate], ...progress }, changed, 3);

test('a retry gets the changed files, the closing words, and last what failed', () => {
  expect(retry({ work, lastCoder: { said: 'Tax is left.' } }, ['a.js (new)'])).toMatch(
    /is in your folder, uncommitted[^]*- a\.js \(new\)[^]*Tax is left\.[^]*7 !== 5/,
  );
});

test('where the saved work holds no change, it says that nothing is there, and that the words are out of date', () => {
  const text = retry({ work, lastCoder: { said: 'I added tax.', wasStopped: true } });
  expect(text).toMatch(/Nothing that an earlier coder wrote[^]*is gone[^]*I added tax\./);
  expect(text).not.toMatch(/uncommitted|stopped midway/);
  expect(retry({ work, rejections: [] })).toBe('');
});

test('words that the rejection holds are not repeated', () => {
  const rejections = [{ kind: 'question', summary: '', detail: 'Which tax?' }];
  expect(retry({ rejections, lastCoder: { said: 'Which tax?' } }).match(/Which tax/g)).toHaveLength(1);
});

test.each([[{ lastCoder: { said: '', wasStopped: true } }], [{ handover: '- a.js (new)' }]])(
  'work that was stopped midway is called unfinished: %j',
  (progress) => expect(retry({ ...progress, rejections: [] }, ['a.js (new)'])).toContain('stopped midway'),
);
