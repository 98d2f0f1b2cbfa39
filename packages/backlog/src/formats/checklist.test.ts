import { describe, expect, test } from 'vitest';
import { checkRunnable } from '../index.js';
import { changesBy, linesChangedBy, open, outline, samples } from '../samples.test-support.js';

const plan = (text) => ({ 'plan.md': text });
const taskWith = (...lines) =>
  open(plan(`- [x] T1 a\n- [x] T2 b\n- [ ] T3 c\n${lines.map((line) => `  ${line}\n`).join('')}`)).tasks[2];

test.each([
  ['* [X] a\n+ [ ] b\n\n1. [x] c\n2) [/] d', ['done ? a', 'open ? b', 'done ? c', 'open ? d']],
  [
    '-[ ] a\n- [] b\n- [ x] c\n-\u00a0[\u00a0] d\n• [✓] e',
    ['open ? a', 'open ? b', 'done ? c', 'open ? d', 'done ? e'],
  ],
  ['- [P] tasks = files\n- [x](link)\n- [ ]\n- [ ] Parse `- [x]`', ['open ? Parse `- [x]`']],
  ['~~~\n- [ ] a\n```\n~~~\n<!--\n- [ ] b\n-->\n> - [ ] c\n\n- [ ] d\n  ```\n  - [ ] e\n  ```', ['open ? d']],
  ['---\ntitle: Future\nx:\n- [ ] a\n---\n- [ ] b', ['open ? b']],
  ['<details>\n- [x] a\n</details>\n\n# Next\n\n    - [ ] b', ['done ? a', 'open ? b']],
  ['- [ ] a\n## Success Criteria\n- [ ] b\n- [ ] T9 c', ['open ? a', 'skipped ? b', 'open T9 c']],
  ['## Success Criteria\n- [ ] a', ['open ? a']],
  ['- Cart\n  - [ ] a\n  - [x] b', ['open ? a', 'done ? b']],
  ['- [ ] a\n    - [x] step\n- [x] b\n  - [ ] step', ['open ? a', 'done ? b']],
  ['- [ ] 1. a\n  - [x] 1.1 b\n  - [ ]* 1.2 c\n- [ ] 2. d', ['done 1.1 b', 'skipped 1.2 c', 'open 2 d']],
  [
    '- [ ] **6.2** ~~a~~ — SKIP (blocked)\n- [ ] b (SKIPPED)\n- [ ] Handle SKIP lines',
    ['skipped 6.2 ~~a~~ — SKIP (blocked)', 'skipped ? b (SKIPPED)', 'open ? Handle SKIP lines'],
  ],
  [
    '- [ ] **#6** a\n- [ ] **task-7**: b\n- [ ] SHOP-3: c\n- [ ] [T4] d\n- [ ] e <!-- id: 0 -->',
    ['open #6 a', 'open task-7 b', 'open SHOP-3 c', 'open T4 d', 'open 0 e'],
  ],
  [
    '- [ ] UTF-16 support\n- [ ] 404 page\n- [ ] **OAuth2** login',
    ['open ? UTF-16 support', 'open ? 404 page', 'open ? **OAuth2** login'],
  ],
  ['- [ ] **Action**: Audit → **Outcome**: A report', ['open ? Audit']],
  ['- [x] a\n- [🔄] b\n- [⚠️] c\n- [*] d\n- [1] e', ['done ? a', 'open ? b', 'open ? c', 'open ? d']],
  ['- Cart\n  1. [x] a\n- Tax\n  2. [ ] b\n- Till\n  10) [ ] c', ['done ? a', 'open ? b', 'open ? c']],
  ['- [ ] 1. a\n  - [ ] b\n  - [x] 1.1 c\n    - [x] step\n  - [ ] d', ['open ? b', 'done 1.1 c', 'open ? d']],
  [
    '- [ ] Claim jobs (SKIP LOCKED)\n- [ ] a: SKIP for now',
    ['open ? Claim jobs (SKIP LOCKED)', 'skipped ? a: SKIP for now'],
  ],
  ['- [ ] **T5**:\n  Add a cart\n  that sums', ['open T5 Add a cart']],
])('%j is read as %j', (text, tasks) => {
  expect(outline(plan(text))).toEqual(tasks);
});

test.each([
  ['## Optional', 'skipped'],
  ['## 🔮 Future Enhancements\n### Speed', 'skipped'],
  ['## Phase 5: Nice-to-have', 'skipped'],
  ['## Remaining tasks (optional)', 'skipped'],
  ['Out of scope\n---', 'skipped'],
  ['## Optional chaining', 'open'],
  ['# Tasks: Future work', 'open'],
  ['---\nname: a\n---\n# Tasks: Future work', 'open'],
  ['## Future\n## Now', 'open'],
  ['## Tests (OPTIONAL - only if asked for)', 'skipped'],
])('a box under %j is %s', (headings, status) => {
  expect(open(plan(`${headings}\n- [ ] a\n- [x] b`)).tasks.map((task) => task.status)).toEqual([status, 'done']);
});

test.each([
  [['- Depends on: T1, `T2`'], { dependsOn: ['T1', 'T2'], description: '' }],
  [['**Depends on:** T1 and T2.'], { dependsOn: ['T1', 'T2'] }],
  [['- _depends_on: T1_'], { dependsOn: ['T1'] }],
  [['- dependsOn: [T1, "T2"]'], { dependsOn: ['T1', 'T2'] }],
  [['- Depends on:', '  - T1', '  - T2'], { dependsOn: ['T1', 'T2'] }],
  [['- Depends on: none'], { dependsOn: [] }],
  [
    ['- Depends on: T1 (the cart), the new API'],
    { dependsOn: ['T1'], description: '- Depends on: T1 (the cart), the new API' },
  ],
  [['- Dependencies: react, T2'], { dependsOn: ['T2'] }],
  [['- Priority: high'], { priority: 1 }],
  [['- mayChange: **/*.{snap,json}, `a,b`'], { mayChange: ['**/*.{snap,json}', 'a,b'] }],
  [['- May change: ["a/**", "b"]'], { mayChange: ['a/**', 'b'] }],
  [['- Bootstrap: true', '- Match spec: yes'], { bootstrap: true, matchSpec: true }],
  [['- Bootstrap: the app with Vite'], { bootstrap: false, description: '- Bootstrap: the app with Vite' }],
  ...['User (id, email), Order', 'User: id, email; Order', '{"User": ["id", "email"], "Order": []}'].map((value) => [
    [`- field_requirements: ${value}`],
    {
      fieldRequirements: [
        { model: 'User', fields: ['id', 'email'] },
        { model: 'Order', fields: [] },
      ],
    },
  ]),
  [
    ['- Verification: `make a`', '- Expected fields: total, tax'],
    { verification: { command: 'make a', expectedFields: ['total', 'tax'] } },
  ],
  [
    ['- Verification: see that `rm -r x` works'],
    { verification: undefined, description: '- Verification: see that `rm -r x` works' },
  ],
  [
    ['- Acceptance criteria:', '  - It sums', '    in cents', '- [ ] Test it', '- A hint'],
    { criteria: ['It sums\nin cents', 'Test it'], description: '- A hint' },
  ],
  [['- Notes: one', '  two'], { notes: 'one\ntwo' }],
])('the lines %j give %j', (lines, fields) => {
  expect(taskWith(...lines)).toMatchObject(fields);
});

test.each([
  ['- [x] a\n  - [ ] b', 'plan.md:2:1 This open box is a step of a ticked task'],
  ['### [x] a\n- [x] b\n### [ ] c', 'plan.md:3:1 This is no task'],
  ['- [x] a\n- [WIP] b', 'plan.md:2:1 This is no task'],
  ['- [x] a\n\n[ ] b', 'plan.md:3:1 This is no task'],
])('what %j leaves open without a task is pointed out', (text, warning) => {
  expect(open(plan(text)).warning).toContain(warning);
});

test('groups, steps to come or called off, examples and validation commands raise no warning', () => {
  const text =
    '- [ ] 1. a\n  - [ ] 1.1 b\n    - [ ] c\n- [x] d\n  - [ ]* e\n\n> [ ] f\n## Validation Commands\n- [ ] `make`';
  expect(open(plan(text)).warning).toBeUndefined();
});

test('a dependency on a group is one on its tasks, and theirs include its own', () => {
  const text = '- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ] 1.2 c\n- [ ] 2. d\n  - Depends on: 1\n  - [ ] 2.1 e';
  expect(open(plan(text)).tasks.at(-1)).toMatchObject({ id: '2.1', dependsOn: ['1.1', '1.2'] });
});

test('an unknown dependency is counted, and refused at its line', () => {
  const backlog = open(plan('- [ ] T1 a\n- [ ] T2 b\n  - Depends on: T9'));
  expect(backlog.tasks).toHaveLength(2);
  expect(() => checkRunnable(backlog)).toThrow('plan.md:3:5 T2 depends on "T9", which is not in this file.');
});

test.each([
  [
    '# Plan\n\n| Task | Status |\n|-|-|\n| a | done |',
    'plan.md has no task. Checkboxes such as "- [ ] Add a cart" are expected',
  ],
  ['- [x] a\n\n```sh\nmake\n\n- [ ] b', 'plan.md:3:1 This code fence is never closed'],
  ['- [x] a\n<!-- later\n- [ ] b', 'plan.md:2:1 This comment is never closed'],
  ['<<<<<<< HEAD\n- [x] a\n=======\n- [ ] a\n>>>>>>> main', 'plan.md:1:1 holds a merge conflict'],
  [`${'- '.repeat(5000)}[ ] a`, 'plan.md:1:1 is nested too deeply'],
])('file %# is refused with its cause', (text, message) => {
  expect(() => open(plan(text))).toThrow(message);
});

test.each([
  [samples.checklist, 1, ['- [x] Add a café']],
  [samples['spec-kit'], 1, ['* [X] T002 [P] [US1] Add a café']],
  [samples.Kiro, 1, ['- [x] 2.1 Add a café']],
  [plan('- [ ] 1. a\n  - [x] 1.1 b\n  - [ ] 1.2 c\n  - [ ]* 1.3 d'), 1, ['- [x] 1. a', '- [x] 1.2 c']],
  [plan('- [!] Parse `[ ]`\n  - [] step\n  - [ ] ~~other~~'), 0, ['- [x] Parse `[ ]`', '- [x] step']],
  [samples['task bullets'], 1, ['- **Task:** Add a café **[COMPLETE]**']],
  [samples['task bullets'], 2, ['- **Task:** Add tax **[COMPLETE]**']],
])('marking a task done in file %# changes only its marks', (files, index, lines) => {
  expect(linesChangedBy(files, index)).toEqual(lines);
});

test('a formatter changes no id and breaks no guard, but a wider glob does', () => {
  const before = open(plan('|a|\n|-|\n\n* [ ] Add *the*  cart\n  * May change: `a/*`'));
  const formatted = '| a   |\n| --- |\n\n- [ ] Add _the_ cart\n  - May change: `a/*`\n';
  const changes = (text) => before.changesBeyond(before.tasks[0], open(plan(text)));
  expect(changes(formatted)).toEqual([]);
  expect(changes(formatted.replace('a/*', 'a/**'))).toEqual([`changes the text of ${before.tasks[0].id}`]);
});

describe('what an attempt on the second task changed beyond its status and notes', () => {
  test.each([
    ['- [ ] T002', '- [x] T002', []],
    ['coffee.\n', 'coffee.\n  - Notes: it is hot\n', []],
    [/^- /gm, '\r\n* ', []],
    ['coffee', 'tea', ['changes the text of T002']],
    ['coffee.\n', 'coffee.\n  - May change: `**`\n', ['changes the text of T002']],
    ['coffee.\n', 'coffee.\n  - Notes: see\n    - May change: `**`\n', ['changes the text of T002']],
    ['- [ ] T003', '- [x] T003', ['changes the status of T003']],
    ['- [ ] T003 Add tax\n', '', ['removes T003']],
    [
      '## Now',
      '## Optional',
      ['changes the text outside the tasks', ...[1, 2, 3].map((n) => `changes the place of T00${n}`)],
    ],
  ])('%s to %j', (from, to, changes) => {
    const files = plan(
      '## Now\n- [x] T001 Add a cart\n- [ ] T002 Add a café\n  It serves coffee.\n- [ ] T003 Add tax\n',
    );
    expect(changesBy(files, 0, from, to)).toEqual(changes);
  });
});

test('a TDD line opts out, and prose under that label stays text', () => {
  const { tasks } = open({ 'plan.md': '- [ ] A\n  tdd: false\n- [ ] B\n  - **TDD:** test the sum first\n' });
  expect(tasks.map(({ tdd, description }) => [tdd, description])).toEqual([
    [false, ''],
    [undefined, '- **TDD:** test the sum first'],
  ]);
});
