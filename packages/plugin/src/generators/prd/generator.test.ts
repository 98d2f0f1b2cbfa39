import { readJson } from '@nx/devkit';
import { expect, test } from 'vitest';
import { findProblems } from '#config';
import { webWorkspace } from '../workspace.test-support.js';
import prd from './generator.js';

test('it writes a backlog that fits its schema, and points editors at that', async () => {
  const tree = webWorkspace();
  await prd(tree, { project: 'web', title: 'Add a "cart"', criteria: 'It adds 1, 2 and 3; It shows a;b' });
  const backlog = readJson(tree, 'apps/web/prd.json');
  expect(findProblems('prd', backlog)).toEqual([]);
  expect(JSON.parse(tree.read('apps/web/prd.json', 'utf8'))).toMatchObject({
    $schema: '../../node_modules/nx-ralph/schemas/prd.schema.json',
    userStories: [
      {
        id: 'US-001',
        title: 'Add a "cart"',
        acceptanceCriteria: ['It adds 1, 2 and 3', 'It shows a;b'],
        passes: false,
      },
    ],
  });
});

test.each(['prd.json', 'fix_plan.md'])('it writes nothing over or beside a %s', async (name) => {
  const tree = webWorkspace({ [`apps/web/${name}`]: '- [ ] Mine\n' });
  await expect(prd(tree, { project: 'web', title: 'Add a cart' })).rejects.toThrow(/not overwritten.*nx-ralph:story/);
  expect(tree.children('apps/web').sort()).toEqual([name, 'project.json'].sort());
  expect(tree.read(`apps/web/${name}`, 'utf8')).toBe('- [ ] Mine\n');
});

test('a document that only has the name of a backlog is no obstacle', async () => {
  const tree = webWorkspace({ 'apps/web/tasks.md': 'How our Nx tasks run.\n' });
  await prd(tree, { project: 'web', title: 'Add a cart' });
  expect(readJson(tree, 'apps/web/prd.json').userStories).toHaveLength(1);
});
