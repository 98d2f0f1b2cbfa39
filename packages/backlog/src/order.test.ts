import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextTask, orderOfWork, taskStates } from './index.js';

const task = (id, more) => ({ id, status: 'open', priority: Infinity, dependsOn: [], ...more });
const order = (tasks, limit = Infinity) =>
  orderOfWork(
    taskStates(tasks, () => undefined),
    limit,
  ).map(({ id }) => id);
const failing = (failed) => (task) => (task.id === failed ? { state: 'failed', reason: 'Red.' } : undefined);

test.each([
  ['file order breaks ties', [task('B'), task('A')], 'BA'],
  [
    'a lower priority goes first, and none last',
    [task('A'), task('B', { priority: 10 }), task('C', { priority: 2 })],
    'CBA',
  ],
  [
    'a dependency beats priority',
    [task('A', { priority: 0, dependsOn: ['C'] }), task('B'), task('C', { priority: 9 })],
    'CAB',
  ],
  [
    'done and skipped tasks neither run nor hold anything up',
    [task('A', { status: 'done' }), task('B', { status: 'skipped' }), task('C', { dependsOn: ['A', 'B'] })],
    'C',
  ],
])('%s', (_, tasks, expected) => {
  expect(order(tasks).join('')).toBe(expected);
});

test('the order ends at the limit', () => {
  expect(order([task('A'), task('B'), task('C')], 2)).toEqual(['A', 'B']);
});

test('without a cycle, every task runs once and after its dependencies', () => {
  const anyTasks = fc.array(fc.tuple(fc.nat(3), fc.array(fc.nat(), { maxLength: 3 })), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(anyTasks, (rows) => {
      const tasks = rows
        .map(([priority, needs], id) => task(`${id}`, { priority, dependsOn: id ? needs.map((n) => `${n % id}`) : [] }))
        .reverse();
      const ids = order(tasks);
      expect(ids.toSorted()).toEqual(tasks.map(({ id }) => id).toSorted());
      const isEarly = ({ id, dependsOn }) => dependsOn.some((other) => ids.indexOf(other) > ids.indexOf(id));
      expect(tasks.filter(isEarly)).toEqual([]);
    }),
    { seed: 5 },
  );
});

test('a failed task blocks all that need it, however indirectly, and nothing else', () => {
  const tasks = [
    task('C', { dependsOn: ['B'] }),
    task('B', { dependsOn: ['A'] }),
    task('A'),
    task('D', { dependsOn: ['A'], status: 'done' }),
    task('E', { dependsOn: ['D'] }),
  ];
  const states = taskStates(tasks, failing('A'));
  expect(states.map(({ state, reason }) => [state, reason])).toEqual([
    ['blocked', 'It needs B, which is blocked.'],
    ['blocked', 'It needs A, which is failed.'],
    ['failed', 'Red.'],
    ['done', undefined],
    ['open', undefined],
  ]);
  expect(nextTask(states).id).toBe('E');
});

test('a task that the user ticked is done, although it once failed', () => {
  expect(taskStates([task('A', { status: 'done' })], failing('A'))[0].state).toBe('done');
});

test('a failure at the start of a chain of 20,000 blocks its end', () => {
  const chain = Array.from({ length: 20_000 }, (_, id) => task(`${id}`, { dependsOn: id ? [`${id - 1}`] : [] }));
  expect(taskStates(chain, failing('0')).at(-1).state).toBe('blocked');
});
