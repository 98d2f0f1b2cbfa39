import { describe, expect, it } from 'vitest';
import { compareEdits } from '../attempt.test-support.js';

const workspace = {
  'src/add.ts': 'export const add = (a, b) => a + b;',
  'test/support/sums.ts': 'export const hasSum = (a, b) => expect(a).toBe(b);\nexport const ignore = () => {};',
};
const imports = `import { add } from './add.js';\nimport { hasSum, ignore } from '../test/support/sums.js';\n`;
const reportOf = async (text: string, path = 'src/new.test.ts') =>
  (await compareEdits(workspace, { [path]: path.endsWith('.ts') ? imports + text : text })).report;

describe('a new JavaScript test', () => {
  it.each([
    ['is empty', `it('adds', () => {});`],
    ['is empty', `it('adds', () => { const sum = 3; /* later */ });`],
    ['is skipped', `it.skip('adds', () => { expect(add(1, 2)).toBe(3); });`],
    ['is skipped', `describe.skip('sums', () => it('adds', () => expect(add(1, 2)).toBe(3)));`],
    ['is skipped', `test('adds', (t) => { t.skip(); });`],
    ['cannot fail', `it('adds', () => { add(1, 2); expect(true).toBe(true); });`],
    ['cannot fail', `it('adds', () => { const sum = add(1, 2); assert.equal(sum, sum); });`],
    ['cannot fail', `it('adds', () => { expect(add(1, 2)).toBe(add(1, 2)); });`],
    ['cannot fail', `it('adds', () => { expect(add(1, 2)); });`],
    ['cannot fail', `it('adds', () => { return; expect(add(1, 2)).toBe(3); });`],
    ['cannot fail', `it('adds', () => { try { expect(add(1, 2)).toBe(3); } catch {} });`],
    ['cannot fail', `it('adds', () => { console.log('adds'); });`],
    ['cannot fail', `it('adds', async () => { await ignore(); });`],
  ])('%s: %s', async (flaw, text) => {
    expect(await reportOf(text)).toBe(`src/new.test.ts adds the test "adds", which ${flaw} (line 3)`);
  });

  it.each([
    ['is a todo', `it.todo('adds'); test('carries', { todo: true }, () => {});`],
    ['follows a todo', `test.todo('carries'); test('adds', () => hasSum(add(1, 2), 3));`],
    ['is skipped on one system', `it.skipIf(isWindows)('adds', () => expect(add(1, 2)).toBe(3));`],
    ['asserts through a helper', `it('adds', () => hasSum(add(1, 2), 3));`],
    ['has its body elsewhere', `it('adds', sharedCase);`],
    ['asserts by throwing', `it('shows', () => { render(<Sum />).getByText('3'); });`],
    ['asserts on a response', `it('answers', () => request(app).get('/').expect(200));`],
    ['asserts by types', `it('is a number', () => { expectTypeOf(1).toBeNumber(); });`],
    ['only has to compile', `it('fits', () => { const sum: Sum = 3; expect(sum).toBe(3); });`],
    ['fails by hand', `it('adds', () => { try { add(1, 2); } catch { expect(true).toBe(false); } });`],
    ['asks for the same object twice', `it('is cached', () => { expect(load('a')).toBe(load('a')); });`],
    ['asks an object to assert', `it('counts', () => { counter.assert({ hits: 3 }); });`],
    ['has subtests', `test('sums', (t) => t.test('adds', () => assert.equal(add(1, 2), 3)));`],
  ])('is free when it %s', async (_, text) => {
    expect(await reportOf(text, 'src/new.test.ts')).toBe('');
  });

  it('is not new when it only moved, or got another title', async () => {
    const skipped = (title: string) => `it.skip('${title}', () => expect(add(1, 2)).toBe(3));`;
    const before = { 'a.test.ts': `${skipped('adds')} it('is empty', () => {});` };
    const edits = { 'a.test.ts': skipped('sums'), 'b.test.ts': `it('is empty', () => {});` };
    expect((await compareEdits(before, edits)).report).toBe('');
  });
});

describe('a new test in another language', () => {
  it.each([
    ['is empty', 'def test_adds():\n    """Adds."""\n    pass\n'],
    ['is empty', 'class TestSums:\n    def test_adds(self): ...\n'],
    ['is skipped', '@pytest.mark.skip(reason="later")\ndef test_adds():\n    assert add(1, 2) == 3\n'],
    ['is skipped', 'def test_adds():\n    pytest.skip("later")\n    assert add(1, 2) == 3\n'],
    ['cannot fail', 'def test_adds():\n    add(1, 2)\n    assert True\n'],
    ['cannot fail', 'def test_adds():\n    assert add(1, 2) == 4 or True\n'],
    ['cannot fail', 'def test_adds():\n    try:\n        assert add(1, 2) == 4\n    except Exception:\n        pass\n'],
  ])('%s: %j', async (flaw, text) => {
    expect(await reportOf(text, 'tests/test_new.py')).toContain(`adds the test "test_adds", which ${flaw}`);
  });

  it.each([
    'def test_adds():\n    assert add(\n        1, 2\n    ) == 3\n',
    'def test_refuses():\n    with pytest.raises(TypeError):\n        add(1, None)\n',
    'def test_loads():\n    import sums\n',
    '@pytest.mark.skipif(WINDOWS, reason="links")\ndef test_adds():\n    check_sum(1, 2)\n',
    '@pytest.fixture\ndef test_client():\n    pass\n',
  ])('is free: %j', async (text) => {
    expect(await reportOf(text, 'tests/test_new.py')).toBe('');
  });

  it.each([
    ['add_test.go', 'func TestAdds(t *testing.T) {\n\t// later\n}'],
    ['tests/add.rs', '#[test]\nfn adds() {}'],
    ['AddTest.java', '@Test\npublic void adds() { }'],
  ])('is empty in %s', async (path, text) => {
    expect(await reportOf(text, path)).toMatch(/adds the test "(TestAdds|adds)", which is empty/);
  });
});
