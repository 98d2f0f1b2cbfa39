import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeWhole } from '#config';
import { Spare } from './spare.js';

test('a folder comes back whole, although a copied file has made it again meanwhile', () => {
  const folder = mkdtempSync(join(tmpdir(), 'spare-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const root = join(folder, 'gates');
  const spare = new Spare({ root, file: (path) => join(root, path) });
  for (const name of ['dev.pem', 'made.pem']) writeWhole(join(root, 'certs', name), name);
  spare.put(['certs'], 'a note');
  writeWhole(join(root, 'certs/dev.pem'), 'dev.pem');
  spare.takeBack(['certs']);
  expect([readdirSync(join(root, 'certs')), spare.note]).toEqual([['dev.pem', 'made.pem'], undefined]);
});
