import { createRequire } from 'node:module';
import { expect, onTestFinished, test } from 'vitest';
import { compareModels, readContext } from '../../index.js';
import { createWorkspace } from './workspace.test-support.js';

const require = createRequire(import.meta.url);
const isLoaded = () => Object.keys(require.cache).some((file) => file.includes('ts-morph'));

test('ts-morph is loaded only once a declaration in TypeScript is wanted', async () => {
  const files = {
    'trip.ts': 'export interface Trip { fare: number }',
    'shop.prisma': 'model Rider {\n  name String\n}',
  };
  const { root, remove } = await createWorkspace(files);
  onTestFinished(remove);
  const statuses = async (models) => {
    const spec = await readContext('CONTEXT.json', Buffer.from(JSON.stringify({ models })));
    return (await compareModels(spec, { root, tiers: [Object.keys(files)] })).map(({ status }) => status);
  };
  expect(await statuses({ Rider: ['name'], Invoice: ['total', 'due'] })).toEqual(['match', 'missing']);
  expect(isLoaded()).toBe(false);
  expect(await statuses({ Trip: ['fare'] })).toEqual(['match']);
  expect(isLoaded()).toBe(true);
});
