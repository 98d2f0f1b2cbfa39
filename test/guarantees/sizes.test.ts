import { expect, test } from 'vitest';
import { exits } from '../support/fixture.js';
import { floodedShop } from './flood.js';

test('a 1 MB task arrives whole, and 500 MB from the agent or a gate is logged whole but cut to its ends elsewhere', async () => {
  const ws = floodedShop({ promptBytes: 1e6, agentMegabytes: 500, gateMegabytes: 500 });
  const output = await exits(0, ws.build());
  const [first, second] = ws.calls().map(({ prompt }) => prompt);
  expect(first.includes(ws.json('apps/app/prd.json').userStories[0].description)).toBe(true);
  expect(first.slice(0, -500_000)).toMatch(/- Oldest\.[^]*characters left out[^]*- Newest\./);
  expect(second.slice(500_000)).toMatch(/FIRST\n1\n2[^]*characters left out[^]*100000\nLAST/);
  expect(second.length).toBeLessThan(550_000);
  expect(ws.sh('find .nx-ralph -size +488000k').split('\n')).toHaveLength(2);
  expect(output).toContain('Its log has every line');
  expect(output.length).toBeLessThan(200_000);
  ws.remove();
});
