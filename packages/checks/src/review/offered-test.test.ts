import { expect, test } from 'vitest';
import { createMask } from '#process';
import { differsOnlyInValues, faultOf } from './offered-test.js';

const around = {
  paths: ['app/cart.test.js', 'app/link', 'app/folder.test.js/a.js'],
  worktree: '/worktrees/agent',
  maskSecrets: createMask({ API_TOKEN: 'dummy-0123456789abcdef' }).onlyLong,
};

test.each(['app/empty.test.js', 'app/(shop)/[id]/größe.spec.tsx', 'tests/test_tax.py'])('%s may be added', (path) => {
  expect(faultOf({ path, content: 'test' }, around)).toBeUndefined();
});

test.each(
  [
    ...[
      '../a.test.js',
      '/tmp/a.test.js',
      'app//a.test.js',
      'app\\a.test.js',
      '.git/a.test.js',
      '.claude/a.test.js',
      'a b.test.js',
      '$(a).test.js',
      '--a.test.js',
    ].map((path) => [{ path }, 'no plain path']),
    ...[
      'app/cart.js',
      'app/specs/a.test.md',
      'tests/ralph.config.ts',
      'tests/conftest.py',
      'tests/package.json',
      'node_modules/a/a.test.js',
    ].map((path) => [{ path }, 'not named as a test']),
    ...['app/cart.test.js', 'App/Cart.test.js', 'app/link/a.test.js', 'app/folder.test.js'].map((path) => [
      { path },
      'no new file',
    ]),
    [{ content: 'x'.repeat(16_001) }, 'more than 16,000 characters'],
    [{ content: 'dummy-0123456789abcdef' }, 'secret'],
    [{ control: 'dummy-0123456789abcdef' }, 'secret'],
    [{ content: 'import "/worktrees/agent/a.js"' }, 'own folder'],
  ].map(([offer, fault]) => [JSON.stringify(offer).slice(0, 50), offer, fault]),
)('%s is refused', (_, offer, fault) => {
  expect(faultOf({ path: 'app/new.test.js', content: 'test', ...offer }, around)).toContain(fault);
});

test.each([
  ['is(total(), 6)', 'is(total(), -1.5)\n', true],
  ['assert threw == True', 'assert threw == False', true],
  ['is(total(), 6)', 'is(total(), 6)\n', false],
  ['is(total(), 6', 'is(total(), 9)', false],
  ['is(total(), true)', 'is(total(), 9)', false],
  ['import "./gone.js"; is(6)', 'import "./cart.js"; is(9)', false],
  ['import "./v1.js"', 'import "./v2.js"', false],
])('whether %j has %j as its control is %s', (content, control, expected) => {
  expect(differsOnlyInValues(content, control)).toBe(expected);
});
