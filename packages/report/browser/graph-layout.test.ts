import { expect, test } from 'vitest';
import { draw, linksOf } from './graph-layout.js';

const upTo = (count) => [...Array(count).keys()];

test.each([
  ['a chain is drawn whole', 80, (index) => (index ? [index - 1] : []), 80],
  ['a cycle is drawn whole', 3, (index) => [(index + 1) % 3, index], 3],
  ['a chain with long arrows is drawn in part', 80, (index) => (index ? [index - 1, 0] : []), 24],
  ['a dense graph is drawn in a smaller part', 100, upTo, 13],
])('%s', (_, count, needsOf, drawn) => {
  const tasks = upTo(count).map((index) => ({ id: `T${index}`, dependsOn: needsOf(index).map((need) => `T${need}`) }));
  const { nodes } = draw(linksOf(tasks), 'T1');
  expect(new Set(nodes.map(({ x, y }) => `${x} ${y}`)).size).toBe(drawn);
  expect(nodes.some(({ hidden }) => hidden > 0)).toBe(drawn < count);
});
