import { expect, it, vi } from 'vitest';
import { compareEdits } from './attempt.test-support.js';

vi.mock('ts-morph', () => {
  throw new Error('The compiler was loaded.');
});

const workspace = {
  'package.json': '{ "scripts": { "test": "sh verify.sh" } }',
  'verify.sh': 'set -e\nvitest run\n',
  'src/a.ts': '',
  'src/a.test.ts': `it('a', () => {});`,
};
const gates = { commands: [{ command: 'npm test', cwd: '.' }] };

it('reads only the changed code and its manifest when ordinary source changes', async () => {
  const findings = await compareEdits(workspace, { 'src/a.ts': 'a', 'src/b.ts': 'b', 'README.md': 'c' }, gates);
  expect(findings).toMatchObject({ weakenings: [], originals: [] });
  expect(new Set(findings.reads)).toEqual(new Set(['src/a.ts', 'src/b.ts', 'package.json']));
});

it('names a few weakenings of a file and counts the rest', async () => {
  const checks = Array.from({ length: 20 }, (_, index) => `check${index}`);
  const { weakenings } = await compareEdits(
    { ...workspace, 'verify.sh': checks.join('\n') },
    { 'verify.sh': 'true' },
    gates,
  );
  expect(weakenings).toHaveLength(9);
  expect(weakenings.at(-1)).toEqual({ path: 'verify.sh', reason: 'has 12 more such changes' });
});

it('takes a manifest that is no longer JSON for one without its scripts', async () => {
  const { report, rerun } = await compareEdits(workspace, { 'package.json': '[' }, gates);
  expect(report).toContain('removes the script "test"');
  expect(rerun).toEqual(workspace);
});
