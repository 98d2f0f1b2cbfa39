import { expect, test } from 'vitest';
import { checkDependencies, readBacklog } from './index.js';

/** Each task stands on its own line, from line 2. */
function problem(needs, key = 'dependsOn') {
  const lines = needs.map(([id, ...others]) => JSON.stringify({ [key]: others, id, title: 't' }));
  const backlog = readBacklog('prd.json', Buffer.from(`{"userStories":[\n${lines.join(',\n')}]}`));
  try {
    return checkDependencies(backlog);
  } catch (error) {
    return error.message;
  }
}

test.each([
  [[['A', 'B', 'C'], ['B', 'D'], ['C', 'D', 'D'], ['D']], undefined],
  [[['A', 'A']], 'prd.json:2:15 The dependencies form a cycle: A → A. Remove one of them.'],
  [
    [['A', 'B'], ['B', 'D', 'C'], ['C', 'B'], ['D']],
    'prd.json:3:19 The dependencies form a cycle: B → C → B. Remove one of them.',
  ],
  [
    [['US-1', 'US-2', 'us-3'], ['US-2'], ['US-3']],
    'prd.json:2:22 US-1 depends on "us-3", which is not in this file. Did you mean "US-3"?',
  ],
  [
    [['A', 'payments']],
    'prd.json:2:15 A depends on "payments", which is not in this file. Remove it or add that task.',
  ],
])('the dependencies %j give: %s', (needs, message) => {
  expect(problem(needs)).toBe(message);
});

test('the place is that of the dependency under any spelling of the key', () => {
  expect(problem([['A', 'A']], 'dependencies')).toMatch(/^prd.json:2:18 /);
});

test.each([
  ['\n  - Depends on: lib:3, `@shop/ui:intro`', ['lib:3', '@shop/ui:intro']],
  [' (depends on lib:US-003)', ['lib:US-003']],
  ['\n  - Depends on: lib:T003 (the rates)', ['lib:T003']],
  ['\n  - Dependencies: node:fs, postgres:16, https://example.com/T1, lib:US-003', ['lib:US-003']],
])("in Markdown, %j needs other projects' tasks %j", (text, needed) => {
  expect(readBacklog('PLAN.md', Buffer.from(`- [ ] T1 Show prices${text}\n`)).tasks[0].dependsOn).toEqual(needed);
});

test('a chain of 20,000 is accepted, and as a ring it is refused in one short line', () => {
  const chain = Array.from({ length: 19_999 }, (_, id) => [id, id + 1]);
  expect(problem([...chain, [19_999]])).toBeUndefined();
  expect(problem([...chain, [19_999, 0]])).toMatch(/^prd.json:2:15 .{0,200} → 19999 → 0\. Remove one of them\.$/);
});
