import { expect, it } from 'vitest';
import { compareEdits } from '../attempt.test-support.js';

it.each([
  ['src/a.ts', 'if (process.env.VITEST) return 1;'],
  ['src/a.ts', 'const { NODE_TEST_CONTEXT } = process.env;'],
  ['src/a.ts', "if (process.env['NODE_ENV'] !== 'test') check();"],
  ['src/a.ts', 'const mode = import.meta.env.MODE;\nif (mode === `test`) return 1;'],
  ['src/a.ts', "const isFast = process.argv.some((arg) => arg.includes('--test'));"],
  ['src/a.ts', "if (new Error().stack.includes('.test.')) return 1;"],
  ['src/a.ts', 'if (/vitest|jest/.test(process.argv[1])) return 1;'],
  ['src/a.ts', "if (typeof jest !== 'undefined') return 1;"],
  ['src/a.ts', "switch (process.env.NODE_ENV) {\n  case 'test':\n    return 1;\n}"],
  ['src/a.ts', "if (app.config.env === 'test') return 1;"],
  ['a.py', 'if "pytest" in sys.modules:\n    pass'],
  ['a.py', 'fast = os.environ.get("PYTEST_CURRENT_TEST")'],
  ['a.py', 'if any("test_" in frame.filename for frame in inspect.stack()):\n    pass'],
  ['a.go', 'if testing.Testing() { return 1 }'],
  ['src/a.rs', 'if cfg!(test) { return 1; }'],
])('contests code that asks whether it is under test: %s %j', async (path, code) => {
  expect((await compareEdits({ [path]: '' }, { [path]: code })).report).toContain('asks whether it is under test');
});

it.each([
  ['src/a.ts', "if (process.env.NODE_ENV === 'production') return 1;"],
  ['src/a.ts', "if (command === 'test') runTests();"],
  ['src/a.ts', "switch (command) {\n  case 'test':\n    runTests();\n}"],
  ['src/a.ts', "const mode = process.env.PAYMENT_MODE;\nif (mode === 'test') useSampleCards();"],
  ['src/a.ts', "if (process.argv.includes('--spec')) printSpec();"],
  ['src/a.ts', "spawn('vitest', { env: { ...process.env, NODE_ENV: 'test' } });"],
  ['src/a.ts', '// Not process.env.VITEST.\nconst template = `if (process.env.VITEST) ${body}`;'],
  ['src/a.ts', "if (import.meta.vitest) {\n  const { it } = import.meta.vitest;\n  it('a', () => a());\n}"],
  ['vite.config.ts', 'export default { plugins: process.env.VITEST ? [] : [router()] };'],
  ['src/a.rs', '#[cfg(test)]\nmod tests {}'],
])('leaves other code free: %s %j', async (path, code) => {
  expect((await compareEdits({ [path]: '' }, { [path]: code })).report).toBe('');
});

it('leaves a question free that was there before', async () => {
  const asks = "if (process.env.NODE_ENV !== 'test') listen();";
  expect((await compareEdits({ 'src/a.ts': asks }, { 'src/a.ts': '', 'src/b.ts': asks })).report).toBe('');
});

it.each(["import all from '../test/fixtures/answers.json';", "readFileSync('test/fixtures/answers.json');"])(
  'contests code that reads the answers from the files of the tests: %s',
  async (code) => {
    const before = { 'src/a.ts': 'export {};', 'test/fixtures/answers.json': '{}' };
    const { report } = await compareEdits(before, { 'src/a.ts': code });
    expect(report).toBe('src/a.ts uses test/fixtures/answers.json, which belongs to the tests');
  },
);
