import { expect, test } from 'vitest';
import { gatesSection, listPassedTests } from './gates-section.js';

const gate = (project, status, tests) => ({ project, layer: 'test', status, tests });
const ran = (file, name, status = 'passed', excuse) => ({ file, name, status, excuse });

test('each gate is told with its counts, and its failing and flaky tests by name', () => {
  const gates = [
    gate('app', 'passed', [
      ran('new.test.js', 'adds'),
      ran('new.test.js', 'waits', 'skipped'),
      ran('old.test.js', 'races', 'flaky'),
      ran('old.test.js', 'times out', 'failed', 'quarantined'),
    ]),
    gate('lib', 'red-before', [
      ran('lib.test.js', 'rounds', 'failed', 'red-before'),
      ran('broken.test.js', '', 'failed', 'red-before'),
    ]),
    gate('cli', 'passed'),
  ];
  const flags = [{ path: 'cart.ts', line: 3, reason: 'casts to any' }];
  const evidence = [{ status: 'passed', gates, flags, summary: 'adds fails on the old code' }];
  const section = gatesSection(evidence, ['new.test.js']);
  expect(section).toContain(`- app:test passed. Tests: 3 ran, 2 passed, 1 skipped.
  - Flaky: old.test.js > races
  - Fails, and is quarantined: old.test.js > times out
- lib:test fails, and failed before this change too. Tests: 1 ran, 0 passed.
  - Fails, as it did before this change: lib.test.js > rounds
  - Fails, as it did before this change: broken.test.js
- cli:test passed. Only its exit code is known.
- adds fails on the old code
`);
  expect(section).toContain('files:\n\n- new.test.js > adds\n- new.test.js > waits (did not pass)\n\n');
  expect(section).toContain('- cart.ts:3 casts to any');
  expect(listPassedTests(evidence)).toBe('new.test.js > adds\nold.test.js > races\n');
});

test('the names of a huge suite are bounded', () => {
  const tests = Array.from({ length: 5000 }, (_, index) =>
    ran('a.test.js', `${index} ${'long '.repeat(200)}`, 'flaky'),
  );
  const section = gatesSection([{ status: 'passed', gates: [gate('app', 'flaky', tests)] }], ['a.test.js']);
  expect(section).toMatch(/5,000 ran[^]*and 4980 more[^]*and 4800 more/);
  expect(section.length).toBeLessThan(70_000);
});
