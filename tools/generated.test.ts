import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { generatedFiles, root } from './generated.js';

const made = await generatedFiles();

test.each([...made])('%s is what `npm run generate` makes from its schema', (file, text) => {
  expect(readFileSync(join(root, file), 'utf8').replaceAll('\r\n', '\n')).toBe(text);
});

test('no generated file is left without a schema', () => {
  const tracked = execaSync('git', ['ls-files', '*.generated.ts'], { cwd: root, lines: true }).stdout;
  expect(tracked.filter((file) => !made.has(file))).toEqual([]);
});

test('every key of the config type has a doc comment', () => {
  const lines = made.get('packages/config/src/config.generated.ts').split('\n');
  const keys = lines.flatMap((line, index) => (/^\s+\w+\??:/.test(line) ? [{ line, above: lines[index - 1] }] : []));
  expect(keys.length).toBeGreaterThan(40);
  expect(keys.filter(({ above }) => !above.endsWith('*/'))).toEqual([]);
});
