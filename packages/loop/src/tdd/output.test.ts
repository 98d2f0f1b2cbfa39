import { expect, test } from 'vitest';
import { blames } from './output.js';

const added = { path: 'apps/app/src/tax.test.ts', isNewFile: true, titles: ['adds tax', 'test_tax', 'TestTax'] };
const extended = { ...added, isNewFile: false };
const python = { ...extended, path: 'py/test_tax.py' };

test.each([
  [' FAIL  |app| src/tax.test.ts [ src/tax.test.ts ]', added, true],
  [' FAIL  |app| src/tax.test.ts > cart > adds tax', extended, true],
  ['  ● cart › adds tax', extended, true],
  ['    not ok 2 - adds tax', extended, true],
  ['✖ adds tax (1.5ms)', extended, true],
  ['FAILED test_tax.py::test_tax - assert 1 == 2', python, true],
  ['FAIL: test_tax (test_tax.T.test_tax)', python, true],
  ['--- FAIL: TestTax (0.00s)', extended, true],
  [' FAIL  src/tax.test.ts [ src/tax.test.ts ]', extended, false],
  [' FAIL  src/tax.test.ts > an old case', extended, false],
  [' FAIL  src/other.test.ts > adds tax', added, false],
  [' FAIL  src/syntax.test.ts', added, false],
  [' ✓ src/tax.test.ts > adds tax', added, false],
  ['not ok 2 - adds tax twice', added, false],
  ['not ok 2 - adds tax # TODO', added, false],
  ["src/tax.test.ts(1,10): error TS2305: Module './tax' has no exported member", added, false],
])('the line %j blames a test or not', (line, file, expected) => {
  expect(blames(`start\n${line}\nend`, file)).toBe(expected);
});
