import { expect, test } from 'vitest';
import { changesBy, open, outline, samples } from '../samples.test-support.js';

const tagged = (tags) => ({
  'tasks.json': JSON.stringify(Object.fromEntries(Object.entries(tags).map(([tag, tasks]) => [tag, { tasks }]))),
});

test('every tag is read, and a done task is trusted over its subtasks', () => {
  expect(outline(samples['task-master'])).toEqual(['done 1 Add a cart', 'open 2 Add a café', 'open tax/1 Add tax']);
});

test('a dependency stays within its tag, and one on a subtask is one on its task', () => {
  const tasks = [
    { id: 1, title: 'a', subtasks: [{ id: 4, title: 'Sum', description: 'In cents', status: 'pending' }] },
    { id: 2, title: 'b', dependencies: ['1.4'], status: 'deferred' },
  ];
  expect(open(tagged({ default: tasks, other: tasks })).tasks).toMatchObject([
    { id: '1', criteria: ['Sum — In cents'] },
    { id: '2', dependsOn: ['1'], status: 'skipped' },
    { id: 'other/1' },
    { id: 'other/2', dependsOn: ['other/1'] },
  ]);
});

test("a dependency on another project's task belongs to no tag", () => {
  const tasks = [{ id: 1, title: 'a', dependencies: ['lib:3'] }];
  expect(open(tagged({ master: tasks, other: tasks })).tasks.map(({ dependsOn }) => dependsOn)).toEqual([
    ['lib:3'],
    ['lib:3'],
  ]);
});

test.each([
  ['"in-progress"', '"done", "updatedAt": "now"', []],
  ['"taskCount": 9', '"taskCount": 2', []],
  ['"pending"', '"done"', ['changes "subtasks" of 1']],
])('an attempt on task 2 that turns %j into %j changes %j', (from, to, changes) => {
  expect(changesBy(samples['task-master'], 0, from, to)).toEqual(changes);
});
