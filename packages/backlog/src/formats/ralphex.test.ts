import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { applied, changesBy, linesChangedBy, open, outline, samples, texts } from '../samples.test-support.js';

test('a section is one task, whose boxes are its criteria', () => {
  expect(open(samples.ralphex).tasks[1]).toMatchObject({
    id: '2',
    description: 'It serves coffee.\n\n#### Later that day',
    criteria: ['Brew', 'Pour', 'Clean up'],
  });
});

test.each([
  ['### Iteration 2b: a\n- [x] b\n- [ ] Print `[ ]`', ['done 2b a']],
  ['### Task 1: a\n- [x] b\n### Notes\n- [ ] c\n## Later on\n- [ ] d', ['open 1 a']],
  ['### Task 1: a\n- [x] b\n```\n### Task 2: c\n- [ ] d\n```', ['done 1 a']],
  ['### Task 1: a\n### Task 2 - b\n### Task 2.1. c: d', ['open 1 a', 'open 2 b', 'open 2.1 c: d']],
  ['### Task order: by risk\n## Now\n- [ ] a', ['open ? a']],
  ['## Now\n- [ ] a\n## Log\n### Iteration 1: Read the specs', ['open ? a']],
  ['### Task 1: a\n## Future\n### Task 2: b', ['open 1 a', 'skipped 2 b']],
])('%j is read as %j', (text, tasks) => {
  expect(outline({ 'plan.md': text })).toEqual(tasks);
});

test.each([
  ['- `make a`\n- Lint: `make b` (slow)\n- Look at `dist` yourself\n- `make a`', ['make a', 'make b']],
  ['- make test\n- npm run lint\n- All tests pass', ['make test', 'npm run lint']],
  ['```sh\n# both\n$ make a\nmake b\n```\n\n```\nmake c\n```', ['set -e\nmake a\nmake b', 'make c']],
])('the validation commands %j are the gates %j, in a checklist too', (commands, gates) => {
  for (const task of ['### Task 1: a\n- `no gate`', '## Tasks\n- [ ] a'])
    expect(open({ 'plan.md': `## Validation Commands\n${commands}\n${task}` }).gates).toEqual(gates);
});

test.each([
  ['false && true\ntrue', 1],
  ['false && \\\n  true # why\ntrue', 1],
  ['true &&\n  true\nif true && false; then\n  false\nfi', 0],
])('the fenced commands %j end with the status %i', (script, status) => {
  const [gate] = open({ 'plan.md': `## Validation Commands\n~~~\n${script}\n~~~\n### Task 1: a` }).gates;
  expect(spawnSync('sh', ['-c', gate]).status).toBe(status);
});

test("notes that an attempt adds leave the user's own as they are written", () => {
  const files = { 'plan.md': '### Task 1: a\n**Note:** Keep the API,\nand its tests.\n\n- [ ] b\n' };
  const edited = `${files['plan.md']}- Notes: It is kept.\n`;
  const [task] = open({ 'plan.md': edited }).tasks;
  expect(texts(applied(files, open(files).markDone(task, task.notes)))['plan.md']).toBe(edited.replace('[ ]', '[x]'));
});

test('an open box outside the sections is pointed out, unless it is for a person', () => {
  expect(open(samples.ralphex).warning).toBeUndefined();
  expect(open({ 'plan.md': '### Task 1: a\n## Bugs\n- [ ] b' }).warning).toMatch(/^plan.md:3:1 .* is not run/);
});

test.each([
  [1, ['- [x] Pour', '- [x] Clean up']],
  [2, ['- [x] Done']],
])('marking task %i done ticks its boxes, or gives it one', (index, lines) => {
  expect(linesChangedBy(samples.ralphex, index)).toEqual(lines);
});

test.each([
  ['- [ ] Pour', '- [x] Pour', []],
  ['- [ ] Pour\n', '', ['changes the text of 2']],
  ['sh check.sh', 'true', ['changes the text outside the tasks']],
  ['cent.\n', 'cent.\n- [x] Done\n', ['changes the status of 3']],
])('an attempt on task 2 that turns %j into %j changes %j', (from, to, changes) => {
  expect(changesBy(samples.ralphex, 0, from, to)).toEqual(changes);
});
