import { expect, test } from 'vitest';
import { checkRunnable } from '../index.js';
import { applied, changesBy, open, outline, samples } from '../samples.test-support.js';

const list = (...tasks) => ({ 'prd.json': JSON.stringify(tasks.map((task) => ({ title: 't', ...task }))) });

test.each(['userStories', 'user_stories', 'Stories', 'tasks', 'features', 'units', 'items'])(
  'the tasks may stand under %s',
  (key) => {
    const text = JSON.stringify({ acceptanceCriteria: [{ title: 'decoy' }], [key]: [{ id: '001', name: 'a' }] });
    expect(outline({ 'prd.json': text })).toEqual(['open 001 a']);
  },
);

test('of two lists the one with statuses counts, and two such are refused', () => {
  const file = (feature) => ({
    'prd.json': JSON.stringify({ tasks: [feature], features: [{ id: 1, title: 'a', passes: true }] }),
  });
  expect(outline(file({ title: 'b' }))).toEqual(['done 1 a']);
  expect(() => open(file({ title: 'b', passes: false }))).toThrow('Both "tasks" and "features" hold tasks.');
});

test('the content tells the format, whatever the name', () => {
  expect(outline({ 'plan.md': '[{ "id": 1.10, "title": "a" }]' })).toEqual(['open 1.10 a']);
  expect(outline({ 'prd.json': '# Plan\n- [x] T1 a' })).toEqual(['done T1 a']);
});

test.each([
  [{ passed: true }, 'done'],
  [{ complete: 'Yes' }, 'done'],
  [{ done: 1 }, 'done'],
  [{ completed: '2026-01-02' }, 'done'],
  [{ Status: '✅ Completed' }, 'done'],
  [{ status: '100% complete' }, 'done'],
  [{ status: 'active', passes: true }, 'done'],
  [{ status: 'done', passes: false }, 'open'],
  [{ status: 'In Progress' }, 'open'],
  [{ status: 'future' }, 'skipped'],
  [{ passes: false, skip: true, done: '2026-06-13 (manual)' }, 'skipped'],
])('%j is %s', (task, status) => {
  expect(open(list(task))).toMatchObject({ problem: undefined, tasks: [{ status }] });
});

test.each(['almost', '80% complete', '3/5 done'])(
  'the status %j is not guessed at: it is counted but not run',
  (status) => {
    const backlog = open(list({ id: 'A', status }));
    expect(backlog.tasks).toMatchObject([{ status: 'open' }]);
    expect(() => checkRunnable(backlog)).toThrow(
      `prd.json:1:33 A has "status": "${status}", which does not say whether it is done.`,
    );
  },
);

test.each([
  [{ passes: 'False' }, {}, { passes: 'True' }],
  [{ done: 0 }, {}, { done: 1 }],
  [{ passes: false, completed: false }, {}, { passes: true, completed: true }],
  [{ passes: false, status: 'not-started' }, {}, { passes: true, status: 'completed' }],
  [{ passes: false, status: 'active' }, {}, { passes: true, status: 'active' }],
  [{ status: 'TODO' }, {}, { status: 'DONE' }],
  [{ status: 'open' }, { status: 'closed' }, { status: 'closed' }],
  [{ status: 'open' }, { passes: true }, { status: 'done' }],
  [{}, { Passed: true }, { Passed: true }],
  [{}, { state: 'finished' }, { state: 'finished' }],
])('%j beside %j is marked done as %j', (task, neighbour, done) => {
  const backlog = open(list(task, neighbour));
  expect(backlog.markDone(backlog.tasks[0])[0].content.toString()).toBe(list(done, neighbour)['prd.json']);
});

test('missing and repeated ids get ones that outlast a new status, a new task and a new order', () => {
  const tasks = [{ title: 'a' }, { id: 'X', title: 'b' }, { id: 'X', title: 'c' }, { title: 'd' }, { title: 'd' }];
  const idsIn = (files) => open(files).tasks.map(({ id, title }) => `${id} ${title}`);
  const ids = idsIn(list(...tasks));
  expect(ids).toEqual(['task-ca9781 a', 'X b', 'X-2e7d2c c', 'task-18ac3e d', 'task-18ac3e-2 d']);
  const moved = list({ title: 'new' }, ...tasks.slice(1), tasks[0]);
  const backlog = open(moved);
  expect(idsIn(applied(moved, backlog.markDone(backlog.tasks[2])))).toEqual(expect.arrayContaining(ids));
});

test('a whole number with a point is the same id as without', () => {
  expect(outline({ 'prd.json': '[{ "id": 2.0, "title": "a" }]' })).toEqual(['open 2 a']);
});

test('a dependency on a repeated id waits for all that have it', () => {
  const { tasks } = open(list({ id: 'X' }, { id: 'X' }, { id: 'Y', dependsOn: 'X' }));
  expect(tasks[2].dependsOn).toEqual([tasks[0].id, tasks[1].id]);
});

test('a new id is none that a dependency still names', () => {
  expect(open(list({ id: 'US-01', dependsOn: ['US-07'] })).nextIds(1)).toEqual(['US-08']);
});

test("an attempt may tick its own task's steps, but not reword them", () => {
  const sample = samples['a list without ids'];
  expect(changesBy(sample, 0, '"completed": false', '"completed": true')).toEqual([]);
  expect(changesBy(sample, 0, 'Brew', 'Rest')).toEqual([expect.stringMatching(/^changes "steps" of task-/)]);
});
