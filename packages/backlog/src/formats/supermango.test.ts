import { expect, test } from 'vitest';
import { checkRunnable } from '../index.js';
import { applied, changesBy, linesChangedBy, open, samples, texts } from '../samples.test-support.js';

const sample = samples.supermango;
const [progress, , details, log] = Object.keys(sample);
const edited = (path, from, to) => ({ ...sample, [path]: sample[path].replace(from, to) });

test('a task has its section of tasks.md and its story, and waits for the stories that its own depends on', () => {
  expect(open(sample).tasks.slice(1)).toMatchObject([
    {
      id: '001-cart/2',
      status: 'open',
      description: 'It serves coffee.\n**Validation:** Run `brew` and look.',
      criteria: ['It brews', 'It pours'],
      context: expect.stringContaining('A shopper collects things.'),
      verification: undefined,
    },
    { id: '002-tax/1', dependsOn: ['001-cart/1', '001-cart/2'] },
  ]);
});

test('a known issue is a failed task', () => {
  expect(open(edited(progress, 'coder_done', 'known_issue')).tasks[1]).toMatchObject({
    status: 'open',
    setback: { state: 'failed' },
  });
});

test.each([
  [
    edited(progress, '"dependsOn": "001-cart"', '"dependsOn": "001-kart"'),
    'progress.json:14:20 002-tax/1 depends on "001-kart"',
  ],
  [edited(details, 'coffee.', 'coffee.\n**Depends on:** 7'), 'tasks.md:8:1 001-cart/2 depends on "001-cart/7"'],
  [edited(progress, '{ "id": 1, "name": "Add tax", "status": "pending" }', ''), 'The story 002-tax has no tasks.'],
])('backlog %# is counted but not run', (files, message) => {
  const backlog = open(files);
  expect(() => checkRunnable(backlog)).toThrow(message);
});

test("a story's last task leaves it to QA, and an earlier one in progress", () => {
  expect(linesChangedBy(sample, 2)).toEqual([
    '"status": "qa",',
    '{ "id": 1, "name": "Add tax", "status": "reviewer_pass" }',
  ]);
  const fresh = edited(progress, /in_progress|reviewer_pass/g, 'pending');
  expect(linesChangedBy(fresh, 0)).toContain('"status": "in_progress",');
});

test.each(['qa_issues', 'known_issue'])('a story at %s goes back to QA with its last task', (status) => {
  expect(linesChangedBy(edited(progress, 'in_progress', status), 1)).toContain('"status": "qa",');
});

test('a story with issues but no open task is pointed out', () => {
  const atWork = edited(progress, 'in_progress', 'qa_issues');
  expect(open(atWork).warning).toBeUndefined();
  expect(open({ [progress]: atWork[progress].replace('coder_done', 'reviewer_pass') }).warning).toContain(
    'The story 001-cart is at "qa_issues" but has no open task',
  );
});

test("another tool's stories with tasks are marked in their own words", () => {
  const file = (status) =>
    JSON.stringify({
      stories: [{ status: 'pending', tasks: ['closed', status].map((status, id) => ({ id, title: 'a', status })) }],
    });
  expect(linesChangedBy({ 'prd.json': file('todo') }, 1)).toEqual([file('closed')]);
});

test("the log grows by the agent's entry and the controller's", () => {
  const backlog = open(sample);
  expect(texts(applied(sample, backlog.markDone(backlog.tasks[1], undefined, '\nIt is hot.\n')))[log]).toBe(
    `${sample[log]}\nIt is hot.\n\n### 001-cart/2\n\nPassed the gates of nx-ralph.\n`,
  );
});

test("a story's id cannot name a file outside the backlog's folder", () => {
  const { files } = open(edited(progress, /001-cart|002-tax/g, (id) => (id === '001-cart' ? '..' : '../../src')));
  expect(files.filter((path) => !path.startsWith('ralph-workspace/'))).toEqual([]);
});

test.each([
  [0, /coder_done|in_progress/g, 'done', []],
  [0, '"pending",', '"done",', ['changes "stories"']],
  [1, 'collects', 'buys', ['changes ralph-workspace/001-cart/story.md']],
  [2, '- It pours\n', '', [`changes the section in ${details} of 001-cart/2`]],
  [3, /$/, 'More.\n', []],
  [3, 'cents', 'euros', ['changes the existing text of its log']],
])('an attempt on the second task that, in file %i, turns %s into %j changes %j', (file, from, to, changes) => {
  expect(changesBy(sample, file, from, to)).toEqual(changes);
});
