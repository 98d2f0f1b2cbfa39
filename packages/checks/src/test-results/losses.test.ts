import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testName } from '#core';
import { lostTests, spellsTitle } from './losses.js';

/** `a.js > suite > title`, with a status after a colon. */
const results = (...lines) =>
  lines.map((line) => {
    const [full, status = 'passed', excuse] = line.split(':');
    const [file, ...names] = full.split(' > ');
    return { file, name: names.join(' > '), status, excuse };
  });

const lost = (before, now, titles = 'kept') =>
  lostTests(results(...before), results(...now), () => titles).map(testName);

test.each([
  ['is missing', ['a > x', 'a > y'], ['a > y'], 'kept'],
  ['is skipped', ['a > x'], ['a > x:skipped'], 'kept'],
  ['is skipped, while a new one runs beside it', ['a > x'], ['a > x:skipped', 'a > new'], 'taken-out'],
  ['failed, and is now skipped', ['a > x:failed'], ['a > x:skipped'], 'kept'],
  ['gives way to its file, as after an early exit', ['a > x'], ['a'], 'computed'],
  ['still stands in its file, while a new one runs before it', ['a > x'], ['a > new'], 'kept'],
  ['still stands in its file, while a namesake runs elsewhere', ['a > x'], ['b > x'], 'kept'],
  ['had a namesake, which alone runs', ['a > x', 'a > x'], ['a > x'], 'kept'],
  ['was deleted, and an old skipped one runs', ['a > x', 'a > y:skipped'], ['a > y'], 'taken-out'],
  ['was a row of a table, and another file has a new test', ['a > x'], ['b > new'], 'computed'],
])('a test is lost if it %s', (_, before, now, titles) => {
  expect(lost(before, now, titles)).toEqual(['a > x']);
});

test.each([
  ['was renamed', ['a > x'], ['a > y'], 'taken-out'],
  ['has moved to another file', ['a > s > x'], ['b > x'], 'taken-out'],
  ['has moved and was renamed', ['a > x'], ['b > y'], 'taken-out'],
  ['has moved into a suite', ['a > x'], ['a > s > x'], 'kept'],
  ['has the time in its title', ['a > at 1'], ['a > at 2'], 'computed'],
  ['has other parameters', ['a > x[1-2]'], ['a > x[1-3]'], 'kept'],
  ['was skipped before', ['a > x:skipped'], [], 'kept'],
  ['is in quarantine', ['a > x:passed:quarantined'], [], 'kept'],
  ['was only a file that could not load', ['a:failed'], [], 'kept'],
  ['is a script that has moved', ['a'], ['b'], 'taken-out'],
  ['is a script that has got cases', ['a'], ['a > x'], 'kept'],
])('a test is no loss if it %s', (_, before, now, titles) => {
  expect(lost(before, now, titles)).toEqual([]);
});

test('no order and no added test makes a loss, and each test that goes without a successor is one', () => {
  const line = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom('x', 'y', 's > x')).map((all) => all.join(' > '));
  const titles = fc.constantFrom('kept', 'taken-out', 'computed');
  fc.assert(
    fc.property(fc.array(line), fc.array(line), titles, (some, more, how) => {
      expect(lost(some, [...more, ...some.toReversed()], how)).toEqual([]);
      expect(lost([...some, ...more], some, how)).toHaveLength(more.length);
    }),
    { seed: 15 },
  );
});

test('a title is spelt by a whole string or by the name of a function', () => {
  const spells = (text) => spellsTitle(text, results('a > suite > adds')[0]);
  expect(["it('adds', f)", 'def adds():', "it('adds tax', f)", 'def adds_tax():'].map(spells)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
