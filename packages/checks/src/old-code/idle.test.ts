import { expect, test } from 'vitest';
import { withoutIdleNames } from './idle.js';
import { comparing } from './comparing.test-support.js';

const cart = 'export const total = (a, b) => a + b;\n';
const code = {
  'src/cart.ts': `${cart}export const tax = 1;\nexport type Net = number;`,
  'src/rate.ts': 'export const rate = 1;',
};
const sums = "\nit('sums', () => expect(total(1, 2)).toBe(3));";

async function forOldCode(text) {
  const comparison = comparing({ 'src/cart.ts': cart }, { ...code, 'src/a.spec.ts': text });
  return Object.fromEntries(await withoutIdleNames(comparison, ['src/a.spec.ts'], Object.keys(code)));
}

test.each([
  ['a new file', "import { rate } from './rate';", ''],
  ['a new export', "import { total, tax } from './cart';", "import { total} from './cart';"],
  ['a new export under another name', "import { tax as t } from './cart';", "import {} from './cart';"],
  ['a new type', "import {\n  type Net,\n  total,\n} from './cart';", "import {\n  total,\n} from './cart';"],
  ['a new export behind an alias', "import { tax, total } from '@acme/cart';", "import { total } from '@acme/cart';"],
  ['a library that may be new', "import { rate } from '@acme/rate';", ''],
])('the old code is spared an unused import of %s', async (_, written, left) => {
  expect(await forOldCode(written + sums)).toEqual({ 'src/a.spec.ts': left + sums });
});

test('a title or a comment is no use of an import', async () => {
  const rest = `\n// tax${sums.replace('sums', 'adds tax')}`;
  expect(await forOldCode(`import { tax } from '@acme/cart';${rest}`)).toEqual({ 'src/a.spec.ts': rest });
});

test.each([
  ['a new export that it uses', "import { tax } from './cart';\nit('x', () => expect(tax).toBe(1));"],
  ['what JSX may need', `import React from 'react';\nimport { h } from 'preact';${sums}`],
  ['a mock of an old file', `jest.mock('./cart');${sums}`],
])('a test keeps %s', async (_, text) => {
  expect(await forOldCode(text)).toEqual({});
});

test('a new file that a test mocks is there, and empty', async () => {
  expect(await forOldCode(`jest.mock('./rate', () => ({\n  rate: 2,\n}));${sums}`)).toEqual({ 'src/rate.ts': '' });
});

const python = { 'cart.py': 'def total(a, b): return a + b\ndef tax(p): return p\n', 'rate.py': 'RATE = 2\n' };
const rust = { 'src/lib.rs': 'use std::io::Write;\npub fn total() {}\npub fn tax() {}\n' };

test.each([
  ['test_a.py', 'from cart import tax, total', 'from cart import total', python],
  ['test_a.py', 'from cart import (\n    total,\n    tax,\n)', 'from cart import (total)', python],
  ['test_a.py', 'import os, rate as r  # new', 'import os  # new', python],
  ['test_a.py', 'from rate import RATE', '', python],
  ['test_a.py', 'from cart import tax\ntax(1)', undefined, python],
  ['tests/a.rs', 'use cart::{tax, total};', 'use cart::{total};', rust],
  ['tests/a.rs', 'use cart::tax;', '', rust],
  ['tests/a.rs', 'use std::io::Write;', undefined, rust],
])('in %s, the old code gets %j as %j', async (path, written, left, changed) => {
  const old = { 'cart.py': 'def total(a, b): return a + b\n', 'src/lib.rs': 'pub fn total() {}\n' };
  const comparison = comparing(old, { ...changed, [path]: `${written}\ntotal()` });
  const files = await withoutIdleNames(comparison, [path], Object.keys(changed));
  expect(files.get(path)?.replace('\ntotal()', '')).toBe(left);
});
