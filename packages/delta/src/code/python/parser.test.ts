import { expect, test, vi } from 'vitest';
import { compareModels, readContext } from '../../index.js';
import { createWorkspace } from '../typescript/workspace.test-support.js';

const loaded = vi.hoisted(() => []);
vi.mock('web-tree-sitter', (original) => (loaded.push('Python'), original()));

test('the Python parser is loaded only when a Python file may declare a model of the spec', async () => {
  const files = { 'schema.prisma': 'model Trip {\n id Int\n}', 'stop.py': 'class Stop:\n    id: int\n' };
  const { root, remove } = await createWorkspace(files);
  const statusOf = async (name) => {
    const spec = await readContext('CONTEXT.json', Buffer.from(JSON.stringify({ models: { [name]: ['id'] } })));
    return (await compareModels(spec, { root, tiers: [Object.keys(files)] }))[0].status;
  };
  try {
    expect([await statusOf('Trip'), ...loaded]).toEqual(['match']);
    expect([await statusOf('Stop'), ...loaded]).toEqual(['match', 'Python']);
  } finally {
    remove();
  }
});
