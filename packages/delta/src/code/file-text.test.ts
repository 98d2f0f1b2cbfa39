import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSource } from './file-text.js';
import { createWorkspace } from './typescript/workspace.test-support.js';

async function rootOf(files) {
  const { root, remove } = await createWorkspace(files);
  onTestFinished(remove);
  return root;
}

test('a file is read whole, and with nothing left over from a longer one before it', async () => {
  const files = { largest: 'a'.repeat(4 * 1024 * 1024), block: 'b'.repeat(512), short: 'é', empty: '' };
  const root = await rootOf(files);
  for (const [name, text] of Object.entries(files)) expect(readSource(join(root, name)) === text, name).toBe(true);
});

test('what is too large, gone or a folder has no text', async () => {
  const root = await rootOf({ 'dist/bundle.js': 'a'.repeat(4 * 1024 * 1024 + 1) });
  for (const path of ['dist/bundle.js', 'gone.ts', 'dist', 'dist/bundle.js/inner.ts']) {
    expect(readSource(join(root, path)), path).toBeUndefined();
  }
});
