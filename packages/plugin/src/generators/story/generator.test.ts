import { expect, test, vi } from 'vitest';
import { readBacklog } from '#backlog';
import { webWorkspace } from '../workspace.test-support.js';
import story from './generator.js';

const prd = '{\r\n\t// Ours\r\n\t"userStories": [\r\n\t\t{ "id": "A-1", "title": "First", "priority": 4 }\r\n\t]\r\n}';
const tasksIn = (tree, file) =>
  readBacklog(file, tree.read(file), { read: (path) => tree.read(path) ?? undefined }).tasks;

test.each([
  ['prd.json', prd],
  ['TASKS.json', '[{ "id": "A-1", "action": "First", "outcome": "Done" }]'],
  ['IMPLEMENTATION_PLAN.md', '# Plan\n\n- [x] First\n'],
  ['docs/plans/cart.md', '# Plan\n\n### Task 1: First\n\n- [ ] Step\n'],
  ['.taskmaster/tasks/tasks.json', '{ "master": { "tasks": [{ "id": 1, "title": "First", "status": "pending" }] } }'],
  [
    'ralph-workspace/progress.json',
    '{ "stories": [{ "id": "s1", "title": "S", "status": "pending", "tasks": [{ "id": 1, "name": "First", "status": "pending" }] }] }',
  ],
])('it adds one task to %s, and leaves the other as it is', async (name, text) => {
  const file = `apps/web/${name}`;
  const tree = webWorkspace({ [file]: text });
  const [{ id, title, status }] = tasksIn(tree, file);
  await story(tree, {
    project: 'web',
    title: 'Add *codes* [x]',
    criteria: 'SAVE10, once\nNo other',
    dependsOn: id,
    mayChange: 'src/{a,b}.test.js, e2e',
    verification: 'node check.js "$HOME"',
    tdd: false,
  });
  expect(tasksIn(tree, file)).toMatchObject([
    { id, title, status },
    {
      title: 'Add *codes* [x]',
      status: 'open',
      criteria: ['SAVE10, once', 'No other'],
      dependsOn: [id],
      mayChange: ['src/{a,b}.test.js', 'e2e'],
      verification: { command: 'node check.js "$HOME"' },
      tdd: false,
    },
  ]);
});

test('a task goes after the last priority, also in a scaffold without tasks', async () => {
  for (const [text, priority] of [
    [prd, 5],
    ['{ "userStories": [] }', 1],
  ]) {
    const tree = webWorkspace({ 'apps/web/prd.json': text });
    await story(tree, { project: 'web', title: 'Next' });
    expect(tasksIn(tree, 'apps/web/prd.json').at(-1)).toMatchObject({ title: 'Next', priority });
  }
});

test.each([
  [{ title: 'first.' }, {}, 'has that task already, as A-1'],
  [{ title: ' ' }, {}, '--title is empty'],
  [{ dependsOn: 'A-2' }, {}, 'Did you mean "A-1"?'],
  [{}, { 'apps/web/fix_plan.md': '- [ ] Other\n' }, '2 files that could be its backlog'],
])('%j beside %j is refused, and the backlog stays', async (options, files, message) => {
  const tree = webWorkspace({ 'apps/web/prd.json': prd, ...files });
  await expect(story(tree, { project: 'web', title: 'Next', ...options })).rejects.toThrow(message);
  expect(tree.read('apps/web/prd.json', 'utf8')).toBe(prd);
});

test('ids that look like numbers count as they were typed, and an option may be repeated', async () => {
  const tree = webWorkspace({ 'apps/web/tasks.md': '- [ ] 1.1 One\n- [ ] 1.10 Ten\n' });
  vi.spyOn(process, 'argv', 'get').mockReturnValue(['g', 'story', '--depends-on=1.10', '--dependsOn', '1.1']);
  await story(tree, { project: 'web', title: 'Next', dependsOn: [1.1, 1.1], criteria: ['One, two', 3] });
  vi.restoreAllMocks();
  expect(tasksIn(tree, 'apps/web/tasks.md')[2]).toMatchObject({
    dependsOn: ['1.10', '1.1'],
    criteria: ['One, two', '3'],
  });
});

test.each([{}, { 'apps/web/specs/tasks.md': 'A task has a due date.' }])(
  'with %j it says how to start a backlog',
  async (files) => {
    await expect(story(webWorkspace(files), { project: 'web', title: 'Next' })).rejects.toThrow('nx g nx-ralph:prd');
  },
);
