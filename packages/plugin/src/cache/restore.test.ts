import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { restore } from './restore.js';

test.each([
  ['keeps a later page of the same tasks', 'all done', 'later'],
  ['replaces a page of other tasks', 'one open', 'stored'],
])('a hit %s', (_, status, expected) => {
  const root = mkdtempSync(join(tmpdir(), 'nx-ralph-restore-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'status.json'), status);
  writeFileSync(join(root, 'report.html'), 'later');
  const files = { 'status.json': 'all done', 'report.html': 'stored' };
  restore(root, 'build', { version: 1, hash: '', folder: '.', files });
  expect(readFileSync(join(root, 'report.html'), 'utf8')).toBe(expected);
});
