import { describe, expect, test } from 'vitest';
import { failingTests, gateRejection, testName } from '#core';
import * as layer from './layer-verdict.js';
import { withOldFailures } from './old-failures.js';

/** A failed gate, unless all of its tests pass. `!` marks a failure. */
function gate(...lines) {
  const tests = lines.map((line) => {
    const [file, ...names] = line.replace('!', '').split(' > ');
    return { file, name: names.join(' > '), status: line.startsWith('!') ? 'failed' : 'passed' };
  });
  const status = lines.length > 0 && failingTests({ tests }).length === 0 ? 'passed' : 'failed';
  return { project: 'app', layer: 'test', status, tests: lines.length > 0 ? tests : undefined };
}
const run = (result, testsDecide = true) => ({ result, testsDecide });
const withQuarantine = (result, entries, testsDecide) => layer.withQuarantine(run(result, testsDecide), entries).result;
const afterRerun = (first, second) => layer.afterRerun(run(first), run(second)).result;
const verdict = (result) => [result.status, ...failingTests(result).map(testName)];

describe('beside old failures', () => {
  const judge = (before, now, ...changed) => verdict(withOldFailures(now, before, new Set(changed)));

  test('only the new ones count', () => {
    expect(judge(gate('!a > x', 'a > y'), gate('!a > x', '!a > y', '!b > z'))).toEqual(['failed', 'a > y', 'b > z']);
    expect(judge(gate('!a > x'), gate('!a > x', 'b > z'))).toEqual(['red-before']);
  });

  test('a new test cannot borrow the name of one', () => {
    expect(judge(gate('!a > x'), gate('!a > x', '!a > x', '!b > x'), 'a', 'b')).toEqual(['failed', 'a > x', 'b > x']);
  });

  test('one stays old when its file moves', () => {
    expect(judge(gate('!a > x'), gate('!b > x'), 'a', 'b')).toEqual(['red-before']);
  });

  test('a test that could not run before is old, unless the attempt has changed its file', () => {
    for (const before of [gate(), gate('!a', '!b')])
      expect(judge(before, gate('!a > x', '!b > y'), 'b')).toEqual(['failed', 'b > y']);
  });

  test('a run that no longer comes to the tests that passed is blamed', () => {
    expect(judge(gate('!a > x', 'a > y'), gate())).toEqual(['failed']);
  });

  test('the exit code decides where no runner reports', () => {
    expect([gate(), gate('a > x'), undefined].map((before) => judge(before, gate())[0])).toEqual([
      'red-before',
      'failed',
      'failed',
    ]);
  });
});

describe('quarantine', () => {
  test.each(['s > x', 'a > s > x', 'a', ' s > x '])('knows a test as "%s"', (entry) => {
    expect(verdict(withQuarantine(gate('!a > s > x', 'b > y'), [entry], true))).toEqual(['passed']);
  });

  test('excuses no other test, no time-out, no failure outside the tests, and no layer in which nothing passes', () => {
    const statuses = [
      withQuarantine(gate('!a > x', '!a > x y', 'b > y'), ['x'], true),
      withQuarantine(gate('!a > x', 'b > y'), ['x'], false),
      withQuarantine({ ...gate('a > x', 'b > y'), status: 'failed' }, ['x'], true),
      withQuarantine(gate('!a > x'), ['x'], true),
    ].map(({ status }) => status);
    expect(statuses).toEqual(['failed', 'failed', 'failed', 'failed']);
  });
});

describe('over two runs', () => {
  test('a layer that fails in both has failed, even if in other tests', () => {
    const { status, tests } = afterRerun(gate('!a > x', 'a > y', 'a > z'), gate('a > x', '!a > y', 'a > z'));
    expect([status, ...tests.map((one) => one.status)]).toEqual(['failed', 'flaky', 'failed', 'passed']);
  });

  test('a flaky test hides none that fails in both', () => {
    expect(verdict(afterRerun(gate('!a > x', '!a > y'), gate('a > x', '!a > y')))).toEqual(['failed', 'a > y']);
  });

  test('a run of some files keeps the results of the others, whatever its exit code', () => {
    const some = { ...gate('a > x'), status: 'failed' };
    const { status, tests } = layer.afterPartialRerun(run(gate('!a > x', 'b > y')), run(some)).result;
    expect([status, ...tests.map((one) => one.status)]).toEqual(['flaky', 'flaky', 'passed']);
  });

  test('a test that the first run never came to has not passed', () => {
    expect(verdict(afterRerun(gate('!a > x'), gate('a > x', '!a > y')))).toEqual(['failed', 'a > y']);
  });
});

test('a rejection names its failing tests on one line, however many and however odd they are', () => {
  const { summary } = gateRejection([gate('!a > two\nlines', 'a > an error', ...[1, 2, 3, 4].map((n) => `!b > ${n}`))]);
  expect(summary).toBe('app:test failed: a > two lines, b > 1, b > 2, and 2 more.');
});
