import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadConfig, RalphError } from './index.js';

const installed = {
  'node_modules/nx-ralph/package.json': '{ "type": "module", "exports": "./index.ts" }',
  'node_modules/nx-ralph/index.ts': readFileSync(join(import.meta.dirname, '../../plugin', 'src/index.ts')),
};

function workspace(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'config é ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [file, content] of Object.entries({ ...installed, ...files })) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), content);
  }
  return root;
}

async function refusal(source, more = {}) {
  const error = await loadConfig(workspace({ 'ralph.config.ts': source, ...more })).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RalphError);
  return error.message;
}

const usual = `import { defineConfig } from 'nx-ralph';\n\nexport default defineConfig({\n  attempts: 2,\n});\n`;

describe('a config is read as people write it', () => {
  test.each([
    ['with defineConfig', 'ts', usual],
    ['with defineConfig', 'mts', usual],
    ['with defineConfig', 'js', usual],
    ['with defineConfig', 'mjs', usual],
    ['with a mark and CRLF', 'ts', `\uFEFF${usual.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', 'ts', Buffer.from(`\uFEFF${usual}`, 'utf16le')],
    ['with satisfies', 'ts', `import type { C } from 'nx-ralph';\nexport default { attempts: 2 } satisfies C;`],
    ['on one line', 'ts', 'const config = { attempts: 2 }; export default config;'],
    ['after a comment on its line', 'js', '/** @type {object} */ export default { attempts: 2 };'],
    ['beside other exports', 'ts', 'export const attempts = 2;\nexport default { attempts };'],
    ['with top-level await', 'mjs', 'export default { attempts: await Promise.resolve(2) };'],
    ['as a promise', 'ts', 'const make = async () => ({ attempts: 2 });\nexport default make();'],
    ['with import.meta', 'mjs', `export default { attempts: import.meta.url.endsWith('.mjs') ? 2 : 1 };`],
    ['as CommonJS', 'js', 'module.exports = { attempts: 2 };'],
    ['as CommonJS', 'cts', 'module.exports = { attempts: 2 as number };'],
    ['with require', 'cjs', `module.exports = require('nx-ralph').defineConfig({ attempts: 2 });`],
    ['as CommonJS after an import', 'ts', `import type { C } from 'nx-ralph';\nmodule.exports = { attempts: 2 } as C;`],
    ['as CommonJS after prose', 'js', '/*\nimport the backlog first\n*/\nmodule.exports = { attempts: 2 };'],
  ])('%s, in ralph.config.%s', async (_, ending, source) => {
    expect(await loadConfig(workspace({ [`ralph.config.${ending}`]: source }))).toEqual({ attempts: 2 });
  });

  test.each(['module', 'commonjs'])('in a workspace whose package type is %s', async (type) => {
    const root = workspace({ 'package.json': JSON.stringify({ type }), 'ralph.config.js': usual });
    expect(await loadConfig(root)).toEqual({ attempts: 2 });
  });
});

test('no file, and an empty object, are both an empty config', async () => {
  expect(await loadConfig(workspace({}))).toEqual({});
  expect(await loadConfig(workspace({ 'ralph.config.ts': 'export default {};' }))).toEqual({});
});

test('an edit to the config, or to a file that it imports, is seen by the same process', async () => {
  const root = workspace({
    'ralph.config.ts': `import { attempts } from './shared';\nexport default { attempts };`,
    'shared.ts': 'export const attempts: number = 2;',
  });
  expect(await loadConfig(root)).toEqual({ attempts: 2 });
  writeFileSync(join(root, 'shared.ts'), 'export const attempts: number = 5;');
  expect(await loadConfig(root)).toEqual({ attempts: 5 });
  writeFileSync(join(root, 'ralph.config.ts'), 'export default { tdd: true };');
  expect(await loadConfig(root)).toEqual({ tdd: true });
});

describe('a config that cannot be loaded is refused with its place and cause', () => {
  test.each([
    ['a syntax error', 'export default {\n  agent: ,\n};', /^ralph.config.ts:2:\d+ could not .*Unexpected token/],
    ['a missing comma', 'export default {\n  tdd: true\n  attempts: 2\n};', /^ralph.config.ts:3:\d+ .*expected ","/],
    ['an unknown name', '\n\nexport default defineConfig({});', /^ralph.config.ts:3:\d+ .*defineConfig is not defined/],
    ['a missing package', `import x from 'absent';\nexport default x;`, /^ralph.config.ts.* find module 'absent'/],
    ['a thrown text', `throw 'no key';`, /^ralph.config.ts could not be loaded: no key/],
    ['an empty file', '', /^ralph.config.ts has no default export/],
    ['only a named export', 'export const config = {};', /^ralph.config.ts has no default export/],
    ['a forgotten export', 'const config = { attempts: 1 };', /^ralph.config.ts has no default export/],
    ['a function', 'export default () => ({});', /The config must be an object, but is \[Function/],
    ['null', 'export default null;', /The config must be an object, but is null/],
  ])('%s', async (_, source, message) => {
    expect(await refusal(source)).toMatch(message);
  });

  test('a syntax error in a file that it imports', async () => {
    const message = await refusal(`export { default } from './shared';`, { 'shared.ts': '\nexport default {,};' });
    expect(message).toMatch(/^shared.ts:2:\d+ could not be loaded: .*Unexpected token/);
  });
});

describe('a wrong key is named with its own line', () => {
  test.each([
    ['after a comment that holds it', `export default {\n  // tdd: 1\n  tdd: 1,\n};`, ':3 tdd'],
    ['after a text that holds it', `export default {\n  commit: { message: 'tdd: x' },\n  tdd: 1,\n};`, ':3 tdd'],
    ['after a project with that key', `export default {\n  projects: { a: { tdd: true } },\n  tdd: 1,\n};`, ':3 tdd'],
    [
      'in the second of two layers',
      `export default { verify: [\n  { target: 'a', when: 'end' },\n  { target: 'b', when: 'ned' },\n] };`,
      ':3 verify[1].when',
    ],
    ['under a quoted name', `export default { projects: {\n  '@a/b': {\n    tdd: 1 } } };`, ':3 projects["@a/b"].tdd'],
    ['in a variable', `const limits = {\n  cost: 1 };\nexport default { limits } as const;`, ':2 limits.cost'],
    ['in CommonJS', `module.exports = {\r\n  tdd: 1,\r\n};`, ':2 tdd'],
    ['or with none when it is computed', `export default JSON.parse('{ "tdd": 1 }');`, ': tdd'],
  ])('%s', async (_, source, start) => {
    expect(await refusal(source)).toContain(`ralph.config.ts${start} `);
  });

  test('and so is every other one', async () => {
    expect((await refusal(usual.replace('attempts: 2,', `atempts: 2,\n  agent: 'claud',`))).split('\n')).toEqual([
      'ralph.config.ts:4 atempts is not a known key. Did you mean "attempts"?',
      'ralph.config.ts:5 agent must be one of "claude", "codex", "gemini", "opencode", "copilot", "command", but is "claud". Did you mean "claude"?',
    ]);
  });
});
