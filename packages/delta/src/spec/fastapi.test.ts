import { expect, test } from 'vitest';
import { readContext } from './read.js';

const read = (names) => {
  const schemas = Object.fromEntries(names.map((name) => [name, { properties: { id: { type: 'string' } } }]));
  return readContext('openapi.json', Buffer.from(JSON.stringify({ openapi: '3.1.0', components: { schemas } })));
};

test('the schemas that FastAPI adds are no models', async () => {
  const { models } = await read(['Body_upload_files_post', 'HTTPValidationError', 'Trip', 'ValidationError']);
  expect(models.map(({ name }) => name)).toEqual(['Trip']);
});

test.each([
  ['Trip-Input', 'Trip'],
  ['Trip-Output', 'Trip'],
  ['Page_Trip_', 'Page'],
  ['Page_list_Trip__-Output', 'Page'],
  ['app__trip_plans__Trip', 'Trip'],
  ['app__trips__Trip-Input', 'Trip'],
])("FastAPI's %s may be called %s in code", async (name, inCode) => {
  const { glossary } = await read(['HTTPValidationError', 'Stop', name]);
  expect(glossary).toEqual([{ primary: name, synonyms: [], aliasesInCode: [inCode] }]);
});

test('a document from elsewhere keeps every name', async () => {
  const { models, glossary } = await read(['ValidationError', 'Trip-Input']);
  expect(models.map(({ name }) => name)).toEqual(['ValidationError', 'Trip-Input']);
  expect(glossary).toEqual([]);
});
