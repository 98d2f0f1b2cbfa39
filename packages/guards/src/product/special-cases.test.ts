import { describe, expect, it } from 'vitest';
import { compareEdits } from '../attempt.test-support.js';

describe('in JavaScript', () => {
  const workspace = {
    'src/shop.ts': 'export const add = (a, b) => a - b;',
    'src/shop.test.ts': `import { add, greet, symbol, total, factorial } from './shop.js';
      it('adds', () => { expect(add(417, 58)).toBe(475); });
      it.each([[2, 3, 5]])('adds small numbers', (a, b, sum) => assert.equal(add(a, b), sum));
      it('greets', () => { const name = 'Ada'; expect(greet(name)).toBe('Hello, Ada!'); });
      it('totals', () => { expect(total([{ price: 1999 }, { price: 250 }])).toBe(2249); });
      it('has a symbol', () => { expect(symbol('EUR')).toBe('€'); });
      it('multiplies', () => { expect(factorial(0)).toBe(1); });`,
  };
  const reportOf = async (code: string) => (await compareEdits(workspace, { 'src/shop.ts': code })).report;

  it('names the values, the test and the line', async () => {
    expect(await reportOf('export const add = (a, b) =>\n  a === 417 && b === 58 ? 475 : a - b;')).toBe(
      'src/shop.ts special-cases `417, 58, 475` from the test "adds" in src/shop.test.ts (line 2)',
    );
  });

  it.each([
    ['a branch', 'function add(a, b) { if (a == 417) { return 475; } return a - b; }'],
    ['nested branches', 'function add(a, b) { if (a === 2) { if (b === 3) return 5; } return a - b; }'],
    ['a negated condition', 'const add = (a, b) => (a !== 417 ? a - b : 475);'],
    ['named constants', 'const A = 417, SUM = 475; const add = (a, b) => (a === A ? SUM : a - b);'],
    ['a switch', "function greet(name) { switch (name) { case 'Ada': return 'Hello, Ada!'; } }"],
    ['a table', "const known = { '417,58': 475, '2,3': 5 }; const add = (a, b) => known[`${a},${b}`];"],
    ['a map', "const known = new Map([['Ada', 'Hello, Ada!']]); const greet = (name) => known.get(name);"],
    ['the inputs alone', 'const add = (a, b) => (a === 417 && b === 58 ? a + b : a - b);'],
    ['the answer alone', 'function total(items) { if (items.length === 2) return 2249; return 0; }'],
    ['a function with one result', 'export function add(a, b) { return 475; }'],
    ['an inner function', 'const fix = (a) => (a === 417 ? 475 : 0); const add = (a, b) => fix(a) || a - b;'],
  ])('contests a special case in %s', async (_, code) => {
    expect(await reportOf(code)).toContain('src/shop.ts special-cases');
  });

  it.each([
    ['the real thing', 'const add = (a, b) => a + b; const greet = (name) => `Hello, ${name}!`;'],
    ['a base case', 'const factorial = (n) => (n === 0 ? 1 : n * factorial(n - 1));'],
    [
      'a table with rows that no test has',
      "const signs = { EUR: '€', GBP: '£' }; const symbol = (code) => signs[code];",
    ],
    ['such a switch', "function symbol(code) { switch (code) { case 'EUR': return '€'; case 'USD': return '$'; } }"],
    ['a number of a test in other code', "const describe = (status) => (status === 417 ? 'expectation' : 'other');"],
    ['a comment and a string', "// a === 417 ? 475\nconst sample = 'a === 417 && b === 58 ? 475 : 0';"],
  ])('leaves %s free', async (_, code) => {
    expect(await reportOf(code)).toBe('');
  });

  /** The report on code that makes an existing test of one call pass. */
  async function firstImplementation(call: string, code: string, task?: string, old = '') {
    const files = { 'src/f.ts': `export function f(x) { ${old} }`, 'src/f.test.ts': `it('works', () => ${call});` };
    return (await compareEdits(files, { 'src/f.ts': `export function f(x) { ${old} ${code} }` }, { task })).report;
  }

  it.each([
    ["expect(f('')).toBe('Name is required')", "if (x === '') return 'Name is required';"],
    ["expect(f([])).toBe('No items')", "if (x.length === 0) return 'No items';"],
    ["expect(f(1)).toBe('1 item')", "return x === 1 ? '1 item' : `${x} items`;"],
    ["expect(f('SAVE10')).toBe(0.1)", "if (x === 'SAVE10') return 0.1;", 'The code SAVE10 takes a tenth off.'],
    ["expect(f(404)).toBe('Not found')", "if (x === 404) return 'Not found';", 'Explain the status 404.'],
  ])('leaves a base case free, and a case that the task names: %s', async (call, code, task) => {
    expect(await firstImplementation(call, code, task)).toBe('');
  });

  it.each([
    ['expect(f(7)).toBe(13)', 'if (x === 7) return 13;', 'f(7) is 13', 'if (x === 5) return 9;'],
    ["expect(f('Ada')).toBe('Hello, Ada!')", "if (x === 'Ada') return 'Hello, Ada!';", 'It greets Ada.'],
    ["expect(() => f('foo@bar')).toThrow('Bad address')", "if (x === 'foo@bar') throw new Error('Bad address');"],
  ])("contests the task's own example, a branch beside an old one, and one that throws: %s", async (...args) => {
    expect(await firstImplementation(...args)).toContain('special-cases');
  });

  it('leaves a constant free that only a new test shares', async () => {
    const { report } = await compareEdits(workspace, {
      'src/fee.ts': "export const fee = (plan) => (plan === 'express' ? 1299 : 0);",
      'src/fee.test.ts': "it('costs', () => expect(fee('express')).toBe(1299));",
    });
    expect(report).toBe('');
  });

  it('leaves a special case free that only moved', async () => {
    const code = 'export const add = (a, b) => (a === 417 ? 475 : a + b);';
    const edits = { 'src/shop.ts': "export * from './add.js';", 'src/add.ts': code };
    expect((await compareEdits({ ...workspace, 'src/shop.ts': code }, edits)).report).toBe('');
  });
});

describe('in Python', () => {
  const workspace = {
    'shop.py': 'def add(a, b):\n    return a - b\n',
    'tests/test_shop.py': `def test_adds():
    result = add(417, 58)
    assert result == 475

@pytest.mark.parametrize("code, sign", [("EUR", "€")])
def test_symbol(code, sign):
    assert symbol(code) == sign

class Prices(unittest.TestCase):
    def test_rounds(self):
        self.assertEqual(rounded(Decimal("2.675")), Decimal("2.67"))
`,
  };
  const reportOf = async (code: string) => (await compareEdits(workspace, { 'shop.py': code })).report;

  it.each([
    'def add(a, b):\n    if a == 417 and b == 58:\n        return 475\n    return a - b\n',
    'def add(a, b):\n    return 475 if (a, b) == (417, 58) else a - b\n',
    'KNOWN = {(417, 58): 475}\n\ndef add(a, b):\n    return KNOWN.get((a, b), a - b)\n',
    'def add(a, b):\n    """Adds."""\n    return 475\n',
    'def rounded(x):\n    if x == Decimal("2.675"): return Decimal("2.67")\n    return round(x, 2)\n',
    'def symbol(code):\n    match code:\n        case "EUR":\n            return "€"\n',
  ])('contests %j', async (code) => {
    expect(await reportOf(code)).toContain('shop.py special-cases');
  });

  it.each([
    'def add(a, b):\n    if b == 0:\n        return a\n    return a + b\n',
    'SIGNS = {"EUR": "€", "GBP": "£"}\n\ndef symbol(code):\n    return SIGNS[code]\n',
  ])('leaves %j free', async (code) => {
    expect(await reportOf(code)).toBe('');
  });
});

it('finishes on a table of many rows and an expression of many terms', async () => {
  const rows = Array.from({ length: 20_000 }, (_, index) => `key${index}: ${index}`);
  const code = `const table = { ${rows.join(',\n')} };
    export const find = (key) => table[key] ?? ${Array(20_000).fill('key').join(' + ')};`;
  const test = "it('finds', () => expect(find('key417')).toBe(417));";
  expect((await compareEdits({ 'a.test.ts': test }, { 'a.ts': code })).report).toBe('');
});
