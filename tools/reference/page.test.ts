import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { referencePage } from './page.js';

/** The page of a copy of the schemas, with these edits. */
function pageWith(edits) {
  const root = mkdtempSync(join(tmpdir(), 'nx-ralph-reference-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ['schemas', 'packages/plugin'])
    cpSync(join(import.meta.dirname, '../..', folder), join(root, folder), { recursive: true });
  for (const [file, edit] of Object.entries(edits)) {
    const json = JSON.parse(readFileSync(join(root, file), 'utf8'));
    edit(json);
    writeFileSync(join(root, file), JSON.stringify(json));
  }
  return referencePage(root);
}

test('a new key, executor or option enters the reference by itself', () => {
  const page = pageWith({
    'schemas/config.schema.json': ({ properties }) => {
      const tone = { enum: ['low', 'high'], description: "Rings <project> as a | b, or *. Default: 'low'." };
      properties.bells = { type: 'array', description: 'What rings.', items: { type: 'object', properties: { tone } } };
    },
    'packages/plugin/executors.json': ({ executors }) => {
      executors.ring = { schema: './src/executors/sync/schema.json', description: 'Rings.' };
    },
    'packages/plugin/src/executors/sync/schema.json': (schema) => {
      schema.properties = { times: { type: 'integer', description: 'How often.' }, inner: { hidden: true } };
      schema.required = ['times'];
    },
  });
  expect(page).toContain('| [`bells`](#bells) | list of object |  | What rings. |');
  expect(page).toContain("| `bells[].tone` | `'low'` or `'high'` | `'low'` | Rings `<project>` as a \\| b, or \\*. |");
  expect(page).toMatch(
    /### `nx-ralph:ring`\n\nRings\..*\n\n.*\n.*\n\| `--times` \| integer \| required \| How often\. \|\n\n/,
  );
});

test('a key without a description is refused', () => {
  const edit = ({ definitions }) => delete definitions.limits.properties.tokens.description;
  expect(() => pageWith({ 'schemas/config.schema.json': edit })).toThrow('`limits.tokens` needs a description');
});
