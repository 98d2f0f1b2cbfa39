import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { attemptPath, writeWhole } from '#config';
import { readAttemptFile } from './attempt-file.js';

function worktreeWith(text: string): string {
  const root = mkdtempSync(join(tmpdir(), 'attempt-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeWhole(join(root, attemptPath), text);
  return root;
}

test('a coder that asks another project than that of its task is given the right command', () => {
  const root = worktreeWith(JSON.stringify({ version: 1, project: { name: 'app' } }));
  expect(() => readAttemptFile(root, 'lib', 'check')).toThrow('Run: npx nx run app:check --attempt');
});

test.each(['{"version": 1, "pro', 'null', '{"version": 2}'])('the attempt file %s is refused by its name', (text) => {
  expect(() => readAttemptFile(worktreeWith(text), 'app', 'ralph-verify')).toThrow(`${attemptPath} is damaged`);
});
