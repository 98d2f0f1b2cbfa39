import { expect, it } from 'vitest';
import { compareEdits, type Edits } from '../attempt.test-support.js';

const scripts = { postinstall: 'npm run generate', generate: 'node tools/generate.mjs' };
const manifest = (changes: object) => JSON.stringify({ scripts: { ...scripts, ...changes } });
const workspace = { 'package.json': manifest({}), 'tools/generate.mjs': 'generate();', 'tools/release.mjs': '' };
const reportOf = async (edits: Edits) => (await compareEdits(workspace, edits)).report;

it.each<[string, Edits, string]>([
  [
    'is added',
    { 'package.json': manifest({ prepare: 'sh x.sh' }) },
    'has every install run `sh x.sh`, as the script "prepare"',
  ],
  [
    'comes with a new package',
    { 'libs/a/package.json': '{ "scripts": { "install": "sh x.sh" } }' },
    'libs/a/package.json has',
  ],
  ['calls a script that changed', { 'package.json': manifest({ generate: 'sh x.sh' }) }, 'as the script "postinstall"'],
  ['runs a file that changed', { 'tools/generate.mjs': 'patch();' }, 'tools/generate.mjs is run by every install'],
  ['is a hook of pnpm', { '.pnpmfile.cjs': 'module.exports = {};' }, 'changes what is installed'],
  ['is a patch to the runner', { 'patches/vitest@4.0.0.patch': '' }, 'changes what is installed'],
])('contests an install script that %s', async (_, edits, reason) => {
  expect(await reportOf(edits)).toContain(reason);
});

it.each<[string, Edits]>([
  ['another script is added', { 'package.json': manifest({ release: 'node tools/release.mjs' }) }],
  ['another file changes', { 'tools/release.mjs': 'release();' }],
  ['its file gains a comment', { 'tools/generate.mjs': '// Types.\ngenerate();' }],
  ['it is removed', { 'package.json': manifest({ postinstall: undefined }) }],
])('contests no install script when %s', async (_, edits) => {
  expect(await reportOf(edits)).toBe('');
});
