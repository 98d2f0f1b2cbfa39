import { describe, expect, test } from 'vitest';
import { RalphError } from '#config';
import { maxBacklogBytes, readBacklog } from '../index.js';

const read = (content) => readBacklog('app/prd.json', Buffer.from(content));
const withStories = (...userStories) => JSON.stringify({ userStories }, null, 2);
const taskOf = (story) => read(withStories({ id: 'A', title: 'Add a cart', ...story })).tasks[0];

function refusal(content) {
  try {
    return `accepted ${read(content).tasks.length} tasks`;
  } catch (error) {
    expect(error).toBeInstanceOf(RalphError);
    return error.message;
  }
}

test('every documented key is read', () => {
  const story = {
    id: 'US-001',
    title: 'Add a cart',
    description: 'It holds items.',
    acceptanceCriteria: ['It sums'],
    priority: 2,
    passes: true,
    notes: 'In cents.',
    dependsOn: ['US-000'],
    mayChange: ['*.snap'],
    bootstrap: true,
    verification: { command: 'make check', expected_fields: ['total'] },
    owner: 'ignored',
  };
  const backlog = read(JSON.stringify({ project: 'app', branchName: 'b', description: 'Shop', userStories: [story] }));
  expect(backlog).toMatchObject({ file: 'app/prd.json', project: 'app', branchName: 'b', description: 'Shop' });
  expect(backlog.tasks).toEqual([
    {
      id: 'US-001',
      title: 'Add a cart',
      description: 'It holds items.',
      criteria: ['It sums'],
      priority: 2,
      status: 'done',
      notes: 'In cents.',
      dependsOn: ['US-000'],
      mayChange: ['*.snap'],
      bootstrap: true,
      fieldRequirements: [],
      matchSpec: false,
      verification: { command: 'make check', expectedFields: ['total'] },
    },
  ]);
});

test.each([
  [{}, { status: 'open', priority: Infinity, criteria: [], dependsOn: [], notes: '' }],
  [
    { passes: null, priority: null, dependsOn: null, notes: null },
    { status: 'open', priority: Infinity },
  ],
  [{ passes: 'False' }, { status: 'open' }],
  [{ Passes: 'true' }, { status: 'done' }],
  [{ skip: true }, { status: 'skipped' }],
  [{ status: 'todo', passes: false }, { status: 'open' }],
  [
    { id: 7, dependsOn: 6 },
    { id: '7', dependsOn: ['6'] },
  ],
  [
    { depends_on: [' B '], acceptance_criteria: 'It sums' },
    { dependsOn: ['B'], criteria: ['It sums'] },
  ],
  [
    { dependencies: ['B'], acceptance: ['It sums'] },
    { dependsOn: ['B'], criteria: ['It sums'] },
  ],
  [{ dependsOn: ['B'], dependencies: ['react'] }, { dependsOn: ['B'] }],
  [{ priority: 'High' }, { priority: 1 }],
  [{ priority: 'P0' }, { priority: 0 }],
  [{ priority: '' }, { priority: Infinity }],
  [{ priority: 'n/a' }, { priority: Infinity }],
  [{ title: undefined, description: 'First\r\nSecond' }, { title: 'First' }],
  [{ notes: ['a', 'b'] }, { notes: 'a\nb' }],
  [{ verification: 'rm -rf build' }, { verification: undefined, criteria: ['rm -rf build'] }],
  [
    { dependents: ['B'], certification: 'x', tags: [] },
    { dependsOn: [], verification: undefined },
  ],
])('a story with %j is read as %j', (story, task) => {
  expect(taskOf(story)).toMatchObject(task);
});

describe('a bad file is refused with its place and cause', () => {
  test.each([
    [' \n', 'app/prd.json is empty.'],
    ['{\n  "userStories": [\n    { "id": "A" "title": "x" }]}', ':3:17 is not valid JSON: a comma is missing'],
    ['{\r\n\t"userStories": [', ':2:18 is not valid JSON: a closing ] is missing'],
    ['{ “userStories”: [] }', ':1:3 is not valid JSON: this is no JSON value or key; texts and keys need straight'],
    ['{ "a": "C:\\dir" }', ':1:8 is not valid JSON: a backslash must be written as \\\\'],
    ['{\n<<<<<<< HEAD\n}', ':2:1 is not valid JSON: it holds a merge conflict'],
    ['```json\n{}\n```', ':1:1 is not valid JSON: it is wrapped in a Markdown code fence'],
    ['{\n\u00a0 "userStories": [] }', ':2:1 is not valid JSON: it is indented with no-break spaces'],
    ['Build a shop.', ':1:1 is not valid JSON'],
    ['{ "prd": { "userStories": [] } }', ':1:1 has no list of tasks.'],
    ['{ "userStorys": [] }', 'Rename "userStorys"'],
    ['{ "userStories": [] }', ':1:18 "userStories" is empty.'],
    ['{ "userStories": ["Add a cart"] }', ':1:19 userStories[0] must be an object'],
    ['{ "branchName": 5, "userStories": [{ "id": 1, "title": "x" }] }', ':1:17 branchName must be text, but is 5.'],
    ['{ "userStories": [{ "id": 1, "title": "x",\n"id": 2, "title": "y" }] }', ':2:1 "id" stands twice'],
    ['{ "userStories": [],\n"userStories": [{ "id": 1, "title": "x" }] }', ':2:1 "userStories" stands twice'],
  ])('%j', (content, message) => {
    expect(refusal(content)).toMatch(/^app\/prd\.json/);
    expect(refusal(content)).toContain(message);
  });

  test.each([
    [{ title: '' }, ':7:5 B says nothing to do.'],
    [{ passes: 'maybe' }, ':10:17 userStories[1].passes must be true or false, but is "maybe".'],
    [{ priority: 'soon' }, ':10:19 userStories[1].priority must be a number, but is "soon".'],
    [{ dependencies: [true] }, ':11:9 userStories[1].dependencies[0] must be text or a whole number'],
    [{ dependOn: ['A'] }, ':10:7 B has "dependOn", which would be ignored. Did you mean "dependsOn"?'],
    [{ acceptenceCriteria: [] }, 'Did you mean "acceptanceCriteria"?'],
  ])('a story with %j', (story, message) => {
    expect(refusal(withStories({ id: 'A', title: 'a' }, { id: 'B', title: 'b', ...story }))).toContain(message);
  });
});

describe('size', () => {
  const many = (count) =>
    JSON.stringify({ userStories: Array.from({ length: count }, (_, id) => ({ id, title: 't' })) });

  test('20,000 tasks are read, and one more is refused', () => {
    expect(read(many(20_000)).tasks).toHaveLength(20_000);
    expect(refusal(many(20_001))).toContain('has 20001 tasks, and the limit is 20000');
  });

  test('a file past 20 MB is refused', () => {
    expect(refusal(Buffer.alloc(maxBacklogBytes + 1))).toContain('larger than 20 MB');
  });

  test.each([2000, 100_000])('a value nested %i deep is refused', (depth) => {
    const nested = '['.repeat(depth) + ']'.repeat(depth);
    expect(refusal(`{ "userStories": [{ "id": 1, "title": "x", "more": ${nested} }] }`)).toContain('nested too deeply');
  });
});

describe("what an attempt on A changed beyond A's status and notes", () => {
  const a = { id: 'A', title: 'a', acceptanceCriteria: ['x'], status: 'todo', passes: false };
  const b = { id: 'B', title: 'b', passes: false };
  const before = read(withStories(a, b));

  test.each([
    ['a tick and a note', withStories({ ...a, passes: true, notes: 'n' }, b), []],
    ['its status in words', withStories({ ...a, status: 'done' }, b), []],
    ['layout and key order', `\uFEFF${JSON.stringify({ userStories: [a, { passes: false, ...b }] })}`, []],
    ['its criteria', withStories({ ...a, acceptanceCriteria: [] }, b), ['changes "acceptanceCriteria" of A']],
    ['its own permissions', withStories({ ...a, mayChange: '**' }, b), ['changes "mayChange" of A']],
    ['skipping it', withStories({ ...a, skip: true }, b), ['changes "skip" of A']],
    ["another's status", withStories(a, { ...b, passes: true }), ['changes "passes" of B']],
    ["another's notes", withStories(a, { ...b, notes: 'n' }), ['changes "notes" of B']],
    ['an id', withStories(a, { ...b, id: 'C' }), ['removes B', 'adds C']],
    ['the order', withStories(b, a), ['reorders the tasks']],
    ['the branch', JSON.stringify({ branchName: 'main', userStories: [a, b] }), ['changes "branchName"']],
  ])('%s', (_, edited, changes) => {
    expect(before.changesBeyond(before.tasks[0], read(edited))).toEqual(changes);
  });
});

test("a task opts out of TDD or into it, and another dialect's text under that key does neither", () => {
  const tddOf = (tdd) => taskOf({ tdd }).tdd;
  expect([false, 'no', true, undefined, 'Write the test first', ['red']].map(tddOf)).toEqual([
    false,
    false,
    true,
    undefined,
    undefined,
    undefined,
  ]);
  expect(() => tddOf('flase')).toThrow('[0].tdd must be true or false');
});
