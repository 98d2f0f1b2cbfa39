import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './cart.js';

test('totals one of each item', () => {
  assert.equal(total([{ cents: 250 }, { cents: 199 }]), 449);
});
