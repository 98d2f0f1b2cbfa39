import { expect, test } from 'vitest';
import { confirmCitation } from './citations.js';

const ran = (file, name, status = 'passed') => ({ file, name, status });
const tests = [
  ran('app/cart.test.js', 'Cart > total > adds two prices'),
  ran('app/cart.test.js', 'Cart > total > rounds', 'flaky'),
  ran('app/cart.test.js', 'adds 1'),
  ran('app/cart.test.js', 'adds -1', 'failed'),
  ran('app/cart.test.js', 'refunds', 'skipped'),
  ran('app/cart.test.js', 'works'),
  ran('lib/lib.test.js', 'works'),
  ran('lib/lib.test.js', 'POST: creates'),
  ran('lib/broken.test.js', '', 'failed'),
  ran('tests/test_tax.py', 'TestTax > test_rate[7]'),
  ran('tests/test_tax.py', 'TestTax > test_rate[19]'),
  ran('two.test.js', 'in two gates'),
  ran('two.test.js', 'in two gates', 'failed'),
];
const adds = ['app/cart.test.js > Cart > total > adds two prices'];
const rates = [7, 19].map((rate) => `tests/test_tax.py > TestTax > test_rate[${rate}]`);

test.each([
  [adds[0], adds],
  ['`adds two prices`', adds],
  ['Cart total adds two prices', adds],
  ['./cart.test.js:12 › Cart › total › Adds two prices.', adds],
  ['cart.test.js: "adds two prices"', adds],
  ['Cart > total', [...adds, 'app/cart.test.js > Cart > total > rounds']],
  ['adds 1', ['app/cart.test.js > adds 1']],
  ['works', ['app/cart.test.js > works']],
  ['lib.test.js > works', ['lib/lib.test.js > works']],
  ['lib.test.js > POST: creates', ['lib/lib.test.js > POST: creates']],
  ['tests/test_tax.py::TestTax::test_rate[7]', rates.slice(0, 1)],
  ['test_rate', rates],
  ['tests/test_tax.py', rates],
])('%s is confirmed', (cited, names) => {
  expect(confirmCitation(cited, tests, ['app/cart.test.js'])).toEqual({ kind: 'confirmed', names });
});

test.each([
  ['adds -1', 'not-passed'],
  ['refunds', 'not-passed'],
  ['in two gates', 'not-passed'],
  ['app/cart.test.js', 'not-passed'],
  ['broken.test.js', 'not-passed'],
  ['prices', 'unknown'],
  ['lib.test.js > adds two prices', 'unknown'],
  ['art.test.js', 'unknown'],
  ['…', 'unknown'],
])('%s is no evidence', (cited, kind) => {
  expect(confirmCitation(cited, tests, []).kind).toBe(kind);
});
