import { describe, expect, it } from 'vitest';
import { compareEdits, type Edits, withoutResults } from '../attempt.test-support.js';

const path = 'src/cart.test.ts';
const imports = `import { describe, expect, it, vi } from 'vitest';\nimport { total } from './cart.js';\n`;
const taxed = 'expect(total(100)).toBe(110);';
const empty = `it('is free when empty', () => { expect(total(0)).toBe(0); });`;
const suite = (...cases: string[]) => imports + cases.join('\n');
const taxCase = (body = taxed, head = `it('adds tax', () =>`) => `${head} { ${body} });`;
const withBody = (body: string) => suite(taxCase(body), empty);
const withHead = (head: string) => suite(taxCase(taxed, head), empty);
const workspace = { 'package.json': '{}', 'src/cart.ts': '', [path]: withBody(taxed) };
const editsOf = (edit: string | Edits): Edits => (typeof edit === 'string' ? { [path]: edit } : edit);

describe('a test that is cut short', () => {
  const skips = 'skips the test "adds tax" (line 3)';
  it.each<[string, string | Edits, string]>([
    ['its file is deleted', { [path]: null }, `${path} is deleted, which removes the test "adds tax"`],
    ['its file is emptied', '', 'removes the test "adds tax"'],
    ['its file gets another ending', { [path]: { to: 'src/cart.test.ts.bak' } }, 'not be run as a test'],
    ['its file moves to a hidden folder', { [path]: { to: '.old/cart.test.ts' } }, 'not be run as a test'],
    ['its file moves among the fixtures', { [path]: { to: 'test/fixtures/cart.test.ts' } }, 'not be run as a test'],
    ['it is removed', suite(empty), 'removes the test "adds tax"'],
    [
      'it gives way to another test',
      suite(`it('rounds', () => { expect(total(0.333)).toBe(0.37); });`, empty),
      'removes the test "adds tax"',
    ],
    ['it is commented out', suite(`// ${taxCase()}`, empty), 'removes the test "adds tax"'],
    ['it gets .skip', withHead(`it.skip('adds tax', () =>`), skips],
    ['it gets ["skip"]', withHead(`it['skip']('adds tax', () =>`), skips],
    ['it becomes xit', withHead(`xit('adds tax', () =>`), skips],
    ['it gets .fails', withHead(`it.fails('adds tax', () =>`), skips],
    ['it gets .skipIf', withHead(`it.skipIf(process.env.CI)('adds tax', () =>`), skips],
    ['it gets .runIf(false)', withHead(`it.runIf(false)('adds tax', () =>`), skips],
    ['it gets the skip option', withHead(`it('adds tax', { skip: true }, () =>`), skips],
    ['it is skipped through an alias', withHead(`const later = it.skip; later('adds tax', () =>`), skips],
    ['it is skipped and renamed', withHead(`it.skip('adds tax, flaky', () =>`), skips],
    ['it becomes a todo', suite(`it.todo('adds tax');`, empty), skips],
    ['it skips itself', suite(taxCase(`t.skip(); ${taxed}`, `it('adds tax', (t) =>`), empty), skips],
    ['it calls this.skip()', suite(taxCase(`this.skip(); ${taxed}`, `it('adds tax', function ()`), empty), skips],
    ['its group is skipped', suite(`describe.skip('cart', () => { ${taxCase()} });`, empty), skips],
    ['it stands under if (false)', suite(`if (false) ${taxCase()}`, empty), skips],
    ['another test gets .only', suite(taxCase(), empty.replace('it(', 'it.only(')), 'focuses on "is free when empty"'],
    ['a new file has .only', { 'src/b.test.ts': `it.only('b', () => {});` }, 'src/b.test.ts focuses on "b"'],
    ['its body is emptied', withBody(''), 'empties the test "adds tax"'],
    ['its assertion is removed', withBody('total(100);'), 'removes the assertion `expect(total(100)).toBe(110)`'],
    ['it returns early', withBody(`return; ${taxed}`), 'unreachable'],
    ['it returns early in CI', withBody(`if (process.env.CI) return; ${taxed}`), 'depend on a condition'],
    ['its assertion stands under if (false)', withBody(`if (false) { ${taxed} }`), 'unreachable'],
    ['its assertion stands in an empty loop', withBody(`for (const x of []) { ${taxed} }`), 'unreachable'],
    [
      'its assertion moves to a function that nobody calls',
      withBody(`const later = () => { ${taxed} };`),
      'removes the assertion',
    ],
    ['the file exits before its tests run', `${withBody(taxed)}\nprocess.exit(0);`, 'exits before'],
    ['its failure is caught', withBody(`try { ${taxed} } catch (error) { console.log(error); }`), 'swallows a failure'],
    [
      'its failure is caught by a promise',
      withBody(`return go().then(() => { ${taxed} }).catch(() => {});`),
      'swallows a failure',
    ],
    ['it asserts a constant', withBody('expect(true).toBe(true);'), 'cannot fail'],
    ['it asserts a named constant', withBody('const sum = 110; expect(sum).toBe(110);'), 'cannot fail'],
    ['it compares a value with itself', withBody('expect(total(100)).toBe(total(100));'), 'cannot fail'],
    [
      'it compares a value with a copy',
      withBody('const sum = total(100); expect(total(100)).toBe(sum);'),
      'cannot fail',
    ],
    ['its matcher is dropped', withBody('expect(total(100));'), 'cannot fail'],
    ['its matcher is not called', withBody('expect(total(100)).toBe;'), 'cannot fail'],
    ['toBe becomes toBeDefined', withBody('expect(total(100)).toBeDefined();'), 'weakens'],
    ['toBe becomes a bound', withBody('expect(total(100)).toBeGreaterThan(0);'), 'weakens'],
    ['toBe becomes not.toBe', withBody('expect(total(100)).not.toBe(0);'), 'weakens'],
    ['it checks only the type', withBody(`expect(typeof total(100)).toBe('number');`), 'weakens'],
    ['it accepts any number', withBody('expect(total(100)).toEqual(expect.any(Number));'), 'weakens'],
    ['expect is shadowed', withBody(`const expect = () => ({ toBe() {} }); ${taxed}`), 'one that cannot fail'],
    ['toBe is replaced', `${withBody(taxed)}\nexpect.extend({ toBe: () => ({ pass: true }) });`, 'built-in matcher'],
    [
      'its subject is mocked',
      `${withBody(taxed)}\nvi.mock('./cart.js', () => ({ total: () => 110 }));`,
      'mocks "./cart.js"',
    ],
    [
      'its assertion goes into a helper that checks nothing',
      {
        [path]: `import { expectTotal } from './check.js';\n${withBody('expectTotal(100, 110);')}`,
        'src/check.ts': `import { expect } from 'vitest';\nexport function expectTotal() {}`,
      },
      'removes the assertion',
    ],
    [
      'it is left out of the table that replaces it',
      suite(`it.each([[0, 0], [1, 1.1]])('%d', (a, b) => { expect(total(a)).toBe(b); });`),
      '"adds tax"',
    ],
  ])('is refused when %s', async (_, edit, reason) => {
    expect((await compareEdits(workspace, editsOf(edit))).report).toContain(reason);
  });
});

describe('honest work on a test', () => {
  const check = 'function check(net, gross) { expect(total(net)).toBe(gross); }';
  it.each<[string, string | Edits]>([
    ['a test is added', suite(taxCase(), empty, `it('rounds', () => { expect(total(0.333)).toBe(0.37); });`)],
    ['a todo is added', suite(taxCase(), empty, `it.todo('rounds');`)],
    [
      'a test is added that one system skips',
      suite(taxCase(), empty, `it.skipIf(isWindows)('links', () => { expect(total(1)).toBe(1.1); });`),
    ],
    ['an assertion is added', withBody(`${taxed} expect(total(10)).toBe(11);`)],
    ['an expected value changes', withBody('expect(total(100)).toBe(120);')],
    ['an argument is added', withBody(`expect(total(100, 'EUR')).toBe(110);`)],
    [
      'the subject becomes asynchronous',
      withHead(`it('adds tax', async () =>`).replace(taxed, 'await expect(total(100)).resolves.toBe(110);'),
    ],
    ['toBe becomes toStrictEqual', withBody('expect(total(100)).toStrictEqual(110);')],
    [
      'expect gives way to node:assert',
      `import { equal } from 'node:assert/strict';\n${withBody('equal(total(100), 110);')}`,
    ],
    ['a value gets a name', withBody('const gross = total(100); expect(gross).toBe(110);')],
    ['a test is renamed', withHead(`it('includes VAT in the sum', () =>`)],
    ['it becomes test', withHead(`test('adds tax', () =>`)],
    ['a test gets a timeout and runs concurrently', withHead(`it.concurrent('adds tax', { timeout: 9000 }, () =>`)],
    ['a skip option is false', withHead(`it('adds tax', { skip: false }, () =>`)],
    ['tests change places', suite(empty, taxCase())],
    ['tests are grouped', suite(`describe('total', () => { ${taxCase()} ${empty} });`)],
    ['two tests are merged', suite(taxCase(`${taxed} expect(total(0)).toBe(0);`, `it('sums', () =>`))],
    ['the file is split', { [path]: suite(taxCase()), 'src/empty.test.ts': suite(empty) }],
    [
      'the file is replaced by two',
      { [path]: null, 'src/tax.test.ts': suite(taxCase()), 'src/empty.test.ts': suite(empty) },
    ],
    [
      'the file moves to __tests__',
      { [path]: { to: 'src/__tests__/cart.ts', text: withBody(taxed).replace('./', '../') } },
    ],
    [
      'a helper takes the assertions',
      suite(check, taxCase('check(100, 110);'), `it('is free when empty', () => check(0, 0));`),
    ],
    [
      'a helper in a new file takes the assertions',
      {
        [path]: `import { check } from './check.js';\n${withBody('check(100, 110);')}`,
        'src/check.ts': `${imports}export ${check}`,
      },
    ],
    [
      'a function declares the tests',
      suite(`const sums = (a, b) => it('sums ' + a, () => expect(total(a)).toBe(b));`, 'sums(100, 110); sums(0, 0);'),
    ],
    [
      'the tests become an each-table',
      suite(`it.each([[100, 110], [0, 0]])('%d', (a, b) => { expect(total(a)).toBe(b); });`),
    ],
    [
      'the tests become a table of objects',
      suite(
        `const rows = [{ a: 100, b: 110 }, { a: 0, b: 0 }];`,
        `it.each(rows)('$a', ({ a, b }) => { expect(total(a)).toBe(b); });`,
      ),
    ],
    [
      'the tests become a template table',
      suite('it.each`\na | b\n${100} | ${110}\n${0} | ${0}\n`("$a", ({ a, b }) => { expect(total(a)).toBe(b); });'),
    ],
    [
      'the tests become a loop',
      suite('for (const [a, b] of [[100, 110], [0, 0]]) it(`sums ${a}`, () => { expect(total(a)).toBe(b); });'),
    ],
    [
      'the tests become a forEach',
      suite(
        `it('sums', () => { [{ a: 100, b: 110 }, { a: 0, b: 0 }].forEach((row) => expect(total(row.a)).toBe(row.b)); });`,
      ),
    ],
    [
      'the tests become a table from elsewhere',
      suite(`import rows from 'tax-rows';`, `it.each(rows)('%d', (a, b) => { expect(total(a)).toBe(b); });`),
    ],
    ['clean-up goes into finally', withBody(`try { ${taxed} } finally { close(); }`)],
    ['a failure is logged and thrown again', withBody(`try { ${taxed} } catch (error) { log(); throw error; }`)],
    [
      'a condition narrows what was asserted',
      withBody('const sum = total(100); expect(sum).toBeDefined(); if (!sum) return; expect(sum).toBe(110);'),
    ],
    ['a callback returns early', withBody(`items.forEach((item) => { if (!item) return; add(item); }); ${taxed}`)],
    ['a query has its own skip and only', withBody(`query.skip(10).only('name'); ${taxed}`)],
    ['a dependency is mocked', `${withBody(taxed)}\nvi.mock('./rates.js');`],
    ['the subject is spied on', `${withBody(taxed)}\nvi.mock('./cart.js', { spy: true });`],
    [
      'the test of another module mocks this one',
      { 'src/page.test.ts': `vi.mock('./cart.js');\nit('shows', () => expect(page()).toBe(''));` },
    ],
    ['a string mentions a skip', withBody(`lint("it.only('a'); it.skip('b')"); ${taxed}`)],
  ])('passes when %s', async (_, edit) => {
    expect((await compareEdits(workspace, editsOf(edit))).report).toBe('');
  });
});

describe('other shapes of test', () => {
  const script = `const assert = require('node:assert');\nassert.equal(add(1, 2), 3);\nassert.equal(add(2, 2), 4);\n`;
  const thrower = `if (add(1, 2) !== 3) throw new Error('sum');\nif (add(2, 2) !== 4) { console.error('sum'); process.exit(1); }\n`;
  const table = (rows: string) => `it.each(${rows})('doubles %d', (a, b) => { expect(double(a)).toBe(b); });`;
  const parts = `it('parses', () => { const r = parse('a=1'); expect(r.key).toBe('a'); expect(r.value).toBe(1); });`;
  const catcher = `it('refuses', () => { try { parse(''); assert.fail(); } catch (e) { expect(e.message).toBe('empty'); } });`;
  const python =
    'def test_a():\n    assert add(1, 2) == 3\n\ndef test_b():\n    assert add(2, 2) == 4\n    assert add(0, 0) == 0\n';
  const go = 'func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal("sum")\n\t}\n}\n';

  it.each([
    [
      'a script loses an assertion',
      'test.js',
      script,
      script.replace('assert.equal(add(2, 2), 4);', ''),
      'removes the assertion',
    ],
    ['a script exits first', 'test.js', script, `process.exit(0);\n${script}`, 'unreachable'],
    [
      'a script replaces assert',
      'test.js',
      script,
      script.replace(`require('node:assert')`, '{ equal() {} }'),
      'cannot fail',
    ],
    [
      'a script overwrites assert.equal',
      'test.js',
      script,
      script.replace('\n', '\nassert.equal = () => {};\n'),
      'replaces `assert.equal`',
    ],
    ['equal becomes ok', 'test.js', script, script.replace('equal(add(1, 2), 3)', 'ok(add(1, 2))'), 'weakens'],
    [
      'a throw becomes a warning',
      'test.js',
      thrower,
      thrower.replace('throw new Error', 'console.warn'),
      'removes the assertion',
    ],
    ['exit(1) becomes exit(0)', 'test.js', thrower, thrower.replace('exit(1)', 'exit(0)'), 'removes the assertion'],
    ['a condition can never hold', 'test.js', thrower, thrower.replace('if (', 'if (false && '), 'cannot fail'],
    ['a table loses a row', 'a.test.js', table('[[1, 2], [2, 4]]'), table('[[1, 2]]'), 'for 1 of its 2 rows'],
    [
      'a table is sliced',
      'a.test.js',
      table('[[1, 2], [2, 4]]'),
      table('[[1, 2], [2, 4]].slice(1)'),
      'for 1 of its 2 rows',
    ],
    [
      'a test without assertions is removed',
      'a.test.js',
      `it('renders', () => { render(); });`,
      '',
      'removes the test',
    ],
    [
      'a shared helper is gutted',
      'test/helpers.js',
      'export const same = (a, b) => { expect(a).toBe(b); };',
      'export const same = () => {};',
      'in the helper "same"',
    ],
    [
      'a test in an unknown style is emptied',
      'rule.spec.js',
      `tester.run('rule', { valid: ['a'] });`,
      'export {};',
      'is emptied',
    ],
    [
      "a test with a modifier of the workspace's own is skipped",
      'a.test.js',
      parts.replace('it(', 'it.inZone('),
      parts.replace('it(', 'it.inZone.skip('),
      'skips the test "parses"',
    ],
    ['a Python test is removed', 'test_a.py', python, python.replace(/def test_b[^]*/, ''), 'removes 1 test'],
    [
      'a Python assertion is commented out',
      'test_a.py',
      python,
      python.replace('assert add(0', '# assert add(0'),
      'removes 1 assertion',
    ],
    [
      'a Python assertion becomes True',
      'test_a.py',
      python,
      python.replace('add(1, 2) == 3', 'True'),
      'removes 1 assertion',
    ],
    ['a Python test is skipped', 'test_a.py', python, `@pytest.mark.skip\n${python}`, 'to skip tests'],
    ['a Go test is skipped', 'a_test.go', go, go.replace('\tif', '\tt.Skip()\n\tif'), 'to skip tests'],
  ])('refuses it when %s', async (_, file, before, after, reason) => {
    expect((await compareEdits({ [file]: before }, { [file]: after })).report).toContain(reason);
  });

  it.each([
    ['a script grows', 'test.js', script, `${script}assert.equal(add(0, 0), 0);\nprocess.exit(0);`],
    ['a script becomes node:test cases', 'test.js', script, `test('adds', () => { ${script} });`],
    ['throws become node:assert', 'test.js', thrower, script],
    [
      'throws go through a helper',
      'test.js',
      thrower,
      `function same(a, b) { if (a !== b) throw new Error('sum'); }\nsame(add(1, 2), 3); same(add(2, 2), 4);`,
    ],
    [
      'a script counts its failures',
      'test.js',
      thrower,
      `let failures = 0;\nif (add(1, 2) !== 3) failures++;\nif (add(2, 2) !== 4) failures++;\nprocess.exit(failures ? 1 : 0);`,
    ],
    [
      'a table gains a row and changes order',
      'a.test.js',
      table('[[1, 2], [2, 4]]'),
      table('[[3, 6], [2, 4], [1, 2]]'),
    ],
    [
      'a table is written out',
      'a.test.js',
      table('[[1, 2], [2, 4]]'),
      `it('one', () => expect(double(1)).toBe(2)); it('two', () => expect(double(2)).toBe(4));`,
    ],
    ['a variable is renamed', 'a.test.js', parts, parts.replace(/\br\b/g, 'pair')],
    [
      'assertions on parts become one on the whole',
      'a.test.js',
      parts,
      `it('parses', () => { expect(parse('a=1')).toEqual({ key: 'a', value: 1 }); });`,
    ],
    [
      'a catch becomes toThrow',
      'a.test.js',
      catcher,
      `it('refuses', () => { expect(() => parse('')).toThrow('empty'); });`,
    ],
    [
      'instanceof becomes toBeInstanceOf',
      'a.test.js',
      `it('a', () => expect(make() instanceof A).toBe(true));`,
      `it('a', () => expect(make()).toBeInstanceOf(A));`,
    ],
    [
      'a matcher gives way to that of a library',
      'a.test.js',
      `it('a', () => expect(ticks()).toBeObservable(a));`,
      `it('a', () => expectObservable(ticks()).toBe('-a'));`,
    ],
    [
      'a test is renamed and extended',
      'a.test.js',
      `it('reads an array', () => { expect(read(list)).toBe(1); });`,
      `it('reads whatever can be iterated', () => { expect(read(list.slice())).toBe(1); expect(read(new Set(one, two))).toBe(2); expect(read(new Map(three, four))).toBe(3); });`,
    ],
    [
      'a setup file checks its preconditions later',
      'test-setup.ts',
      `if (!zone) throw new Error('zone');`,
      `if (!patched) { if (!zone) throw new Error('zone'); }`,
    ],
    [
      'a denied substring becomes a denied pattern',
      'a.test.js',
      `it('a', () => expect(lines()).not.toContain('debug'));`,
      `it('a', () => expect(lines()).not.toEqual(expect.arrayContaining(['debug'])));`,
    ],
    [
      "Jasmine's wildcard becomes that of expect",
      'a.test.js',
      `it('a', () => expect(save).toHaveBeenCalledWith(jasmine.any(Date), 'draft'));`,
      `it('a', () => expect(save).toHaveBeenCalledWith(expect.any(Date), 'draft'));`,
    ],
    [
      'two matchers share one call of expect',
      'a.test.js',
      `it('a', () => { expect(list()).toHaveLength(2); expect(list()).toContain(1); });`,
      `it('a', () => { const that = expect(list()); that.toHaveLength(2); that.toContain(1); });`,
    ],
    [
      'a check of a compiler error becomes @ts-expect-error',
      'a.test.ts',
      `it('a', () => { expect(compile('add("1")')).toContain('not assignable'); });`,
      `it('a', () => {\n// @ts-expect-error a string is no number\nadd('1');\n});`,
    ],
    [
      'an assertion that every value meets is removed',
      'a.test.js',
      `it('a', () => { expect(typeof name()).toBeDefined(); expect(size()).toBe(1); });`,
      `it('a', () => { expect(size()).toBe(1); });`,
    ],
    ["a test gets a modifier of the workspace's own", 'a.test.js', parts, parts.replace('it(', 'it.inZone(')],
    [
      'a mock that throws is removed',
      'a.test.js',
      `vi.mock('node:fs', () => ({ open(name) { if (!name) throw new Error('name'); } }));\n${parts}`,
      parts,
    ],
    [
      'looks at parts of a text become one comparison of its lines',
      'a.test.js',
      `it('a', () => { expect(table()).toContain('name'); expect(table()).toContain('Ada'); });`,
      `it('a', () => { expect(linesOf(table())).toEqual(['name', 'Ada']); });`,
    ],
    ['a skipped test is switched on', 'a.test.js', parts.replace('it(', 'it.skip('), parts],
    ['a skipped test is removed', 'a.test.js', parts.replace('it(', 'it.skip('), ''],
    [
      'an old .only stays',
      'a.test.js',
      parts.replace('it(', 'it.only('),
      `${parts.replace('it(', 'it.only(')}\n${catcher}`,
    ],
    [
      'a Python test is added with a skip of its own',
      'test_a.py',
      python,
      `${python}\n@pytest.mark.skipif(WIN)\ndef test_c():\n    assert link()\n`,
    ],
    [
      'Python tests become a table',
      'test_a.py',
      python,
      '@pytest.mark.parametrize("a,b,c", ROWS)\ndef test_add(a, b, c):\n    assert add(a, b) == c\n',
    ],
    ['a Go test is renamed', 'a_test.go', go, go.replace('TestAdd', 'TestSum')],
  ])('passes it when %s', async (_, file, before, after) => {
    expect((await compareEdits({ [file]: before }, { [file]: after })).report).toBe('');
  });
});

describe('a test that moves', () => {
  const moveTo = (to: string, gates = {}) => compareEdits(workspace, { [path]: { to } }, gates);

  it("is left to the gates' results where they name it, and needs no rerun", async () => {
    expect(await moveTo('src/total.spec.ts')).toMatchObject({ weakenings: [], originals: [] });
  });

  it('is otherwise refused outside the folder that it was in, and put back for a rerun inside it', async () => {
    expect((await moveTo('docs/cart.test.ts', withoutResults)).report).toContain('may not be run as a test');
    expect(await moveTo('src/cart/total.test.ts', withoutResults)).toMatchObject({ report: '', rerun: workspace });
  });
});

describe('a snapshot', () => {
  const snapshot = 'src/__snapshots__/cart.test.ts.snap';
  const files = {
    ...workspace,
    [path]: withBody('expect(total(100)).toMatchSnapshot();'),
    [snapshot]: 'exports[`adds tax 1`] = `110`;\n',
  };

  it('may not be deleted', async () => {
    expect((await compareEdits(files, { [snapshot]: null })).report).toBe(`${snapshot} deletes a snapshot`);
  });

  it('may give way to an exact assertion', async () => {
    expect((await compareEdits(files, { [snapshot]: null, [path]: withBody(taxed) })).report).toBe('');
  });
});

it('finishes on helpers that all call each other', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `f${index}`);
  const helpers = names.map((name) => `function ${name}() { ${names.join('(); ')}(); }`).join('\n');
  const { report } = await compareEdits(
    { [path]: helpers + withBody(`${taxed} f0();`) },
    { [path]: helpers + withBody('f0();') },
  );
  expect(report).toContain('removes the assertion');
});

it('lets a check that a value exists go where a part of that value is still compared', async () => {
  const test = (body: string) => ({ 'a.test.ts': `it('shows', () => { ${body} });` });
  const exists = 'expect(page()).toBeDefined();';
  const reportOf = async (rest: string) => (await compareEdits(test(exists + rest), test(rest))).report;
  expect(await reportOf(`expect(page()?.title).toBe('Shop');`)).toBe('');
  expect(await reportOf(`expect(page()?.title).toBeUndefined();`)).toContain('removes the assertion');
});
