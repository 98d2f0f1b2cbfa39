import { expect, test } from 'vitest';
import { findReach, treeOf } from '#guards';
import { kindOf, kindOfCheck } from './kinds.js';

const files = {
  'package.json': JSON.stringify({ scripts: { check: 'eslint . && vitest run', style: 'eslint src test' } }),
  'verify.sh': 'set -e\nnpx tsc --noEmit\ngo test ./...\n',
};
const tree = treeOf({ paths: async () => Object.keys(files), read: async (path) => files[path] });

test.each([
  ['', 'npm run check', 'tests'],
  ['', 'sh verify.sh', 'tests'],
  ['', 'npx nx run-many -t lint test', 'tests'],
  ['', 'uv run pytest -q', 'tests'],
  ['unit', 'node run.mjs', 'tests'],
  ['lint-tests', 'node run.mjs', 'static'],
  ['', 'npm run style', 'static'],
  ['', 'npx eslint jest.config.js', 'static'],
  ['', 'tsc --noEmit', 'static'],
  ['', 'node --check src/a.test.js', 'static'],
  ['', 'tsc -b', 'build'],
  ['', 'node check.mjs src/format', 'unknown'],
  ['', 'eslint . && node check.mjs', 'unknown'],
])('a layer named %j that runs %s counts as %s', async (name, command, kind) => {
  expect(kindOf(name, (await findReach(tree, [{ command, cwd: '.' }])).invocations)).toBe(kind);
});

test.each([
  ['npm run lint', 'static'],
  ['tsc --noEmit && eslint .', 'static'],
  ['tsc --noEmit && npm test', 'unknown'],
  ['npm run build && sh check.sh', 'unknown'],
])('the layer `%s` is %s', (command, kind) => {
  expect(kindOfCheck({ layer: { name: command, command }, projects: ['app'] })).toBe(kind);
});
