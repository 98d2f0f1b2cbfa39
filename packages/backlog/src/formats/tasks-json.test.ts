import { expect, test } from 'vitest';
import { changesBy, linesChangedBy, open, outline, samples } from '../samples.test-support.js';

const sample = samples['TASKS.json'];

test('every key of the format is read', () => {
  const task = {
    id: 'A',
    action: 'Add users',
    outcome: 'They can log in',
    depends_on: ['B'],
    field_requirements: { User: ['id'] },
    verification: { type: 'schema_check', command: 'make check', expected: 'no errors', expected_fields: ['id'] },
    status: 'failed',
    failure_reason: 'no database',
  };
  expect(open({ 'TASKS.json': JSON.stringify([task]) }).tasks[0]).toMatchObject({
    title: 'Add users',
    criteria: ['They can log in', 'Expected of `make check`: no errors'],
    dependsOn: ['B'],
    fieldRequirements: [{ model: 'User', fields: ['id'] }],
    verification: { command: 'make check', expectedFields: ['id'] },
    status: 'open',
    setback: { state: 'failed', reason: 'The backlog gives its status as "failed": no database' },
  });
});

test('the checklist gives the status only of a task that has none in the JSON', () => {
  const ticked = { ...sample, '.agent/task.md': sample['.agent/task.md'].replace(/\[.\]/g, '[x]') };
  expect(outline(ticked).map((task) => task.split(' ')[0])).toEqual(['done', 'done', 'open']);
});

test.each(['app/TASKS.json', 'app/.agent/TASKS.json', 'app/specs/TASKS.json'])(
  '%s has its checklist in .agent',
  (file) => {
    expect(open({ [file]: sample['.agent/TASKS.json'] }).files).toEqual([file, 'app/.agent/task.md']);
  },
);

test('a task is marked done in both files, with the only word that its tool counts', () => {
  expect(linesChangedBy(sample, 2)).toEqual(['- [x] Add tax <!-- id: TASK-003 -->', '"status": "complete"']);
});

test('no checklist is made where there is none', () => {
  const backlog = open({ 'TASKS.json': sample['.agent/TASKS.json'] });
  const edits = [...backlog.markDone(backlog.tasks[1]), ...backlog.withTasks([{ id: 'A', title: 'a' }])];
  expect(edits.map(({ path }) => path)).toEqual(['TASKS.json', 'TASKS.json']);
});

test.each([
  ['[ ] Add a café', '[x] Add a café', []],
  ['[/] Add tax', '[x] Add tax', ['changes the line in .agent/task.md of TASK-003']],
  ['## Shop', '- [ ] Rest\n## Shop', ['changes .agent/task.md']],
])('an attempt on TASK-002 that turns %j into %j changes %j', (from, to, changes) => {
  expect(changesBy(sample, 1, from, to)).toEqual(changes);
});
