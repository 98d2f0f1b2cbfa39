import { format } from 'prettier';
import { expect, test } from 'vitest';
import { webWorkspace } from '../workspace.test-support.js';
import spec from './generator.js';

const options = { project: 'web', job: 'Pay {{topic}} with $& less', topics: 'Discount codes, Größe & 重さ,' };

test("each topic gets a spec with the job in the user's words, which names the others", async () => {
  const tree = webWorkspace();
  await spec(tree, options);
  expect(tree.children('apps/web/specs')).toEqual(['discount-codes.md', 'größe-重さ.md']);
  const text = tree.read('apps/web/specs/discount-codes.md', 'utf8');
  expect(text).toMatch(
    /^# Discount codes\n\n## Job to be done\n\nPay \{\{topic\}\} with \$& less\n[^]*größe-重さ.md`\n$/,
  );
  expect(await format(text, { parser: 'markdown' })).toBe(text);
});

test('a spec that exists is left as it is, and the others are written', async () => {
  const tree = webWorkspace({ 'apps/web/specs/cart.md': 'Mine' });
  await spec(tree, { ...options, topics: 'cart,tax' });
  expect([tree.read('apps/web/specs/cart.md', 'utf8'), tree.exists('apps/web/specs/tax.md')]).toEqual(['Mine', true]);
});

test("a topic names neither a path nor the project's backlog", async () => {
  const tree = webWorkspace();
  await spec(tree, { ...options, topics: '../../up, Tasks' });
  expect(tree.children('apps/web/specs')).toEqual(['up.md', 'tasks-spec.md']);
});

test.each([
  [{ project: 'wbe' }, 'Did you mean "web"?'],
  [{ job: ' ' }, '--job is empty'],
  [{ topics: ' , ' }, '--topics is empty'],
  [{ topics: 'cart, ???' }, 'needs a letter or a digit'],
  [{ topics: 'C++, C#' }, 'would both be c.md'],
])('%j is refused, and nothing is written', async (change, message) => {
  const tree = webWorkspace();
  await expect(spec(tree, { ...options, ...change })).rejects.toThrow(message);
  expect(tree.children('apps/web/specs')).toEqual([]);
});
