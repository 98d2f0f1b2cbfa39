import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sum } from './money.js';

test('adds amounts', () => {
  assert.equal(sum([250, 199]), 449);
});
