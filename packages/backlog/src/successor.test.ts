import { expect, test } from 'vitest';
import { readBacklog } from './read.js';
import { backlogAfter } from './successor.js';

const read = (content) => readBacklog('prd.json', Buffer.from(content));
const stories = [
  { id: 'A', title: 'A', passes: false },
  { id: 'B', title: 'B', status: 'failed', passes: false, dependsOn: ['A'], story: 'S' },
  { id: 'C', title: 'C', story: 'S' },
  { title: 'No id', passes: false, notes: 'n' },
];
const text = JSON.stringify({ branchName: 'b', userStories: stories }, null, 2);

test('a chain of marked backlogs is what reading each would give, in any order', () => {
  for (const order of [
    [0, 1, 2, 3],
    [3, 2, 0, 1],
  ]) {
    let [known, real] = [read(text), read(text)];
    for (const index of order) {
      const edits = known.markDone(known.tasks[index]);
      expect(edits).toEqual(real.markDone(real.tasks[index]));
      [known, real] = [backlogAfter(edits), read(edits[0].content)];
      expect(JSON.stringify(known)).toBe(JSON.stringify(real));
      expect(known.locate(known.tasks[3])).toBe(real.locate(real.tasks[3]));
      expect(real.changesBeyond(real.tasks[0], known)).toEqual([]);
    }
  }
});

test('new notes, and a format whose tasks bear on each other, are read anew', () => {
  const first = read(text);
  const second = backlogAfter(first.markDone(first.tasks[0]));
  const edits = second.markDone(second.tasks[3], 'more');
  expect(backlogAfter(edits)).toBeUndefined();
  expect(read(edits[0].content).tasks.map(({ status }) => status)).toEqual(['done', 'open', 'open', 'done']);
  const list = readBacklog('TODO.md', Buffer.from('- [ ] One\n- [ ] Two\n'));
  expect(backlogAfter(list.markDone(list.tasks[0]))).toBeUndefined();
});
