import { expect, test } from 'vitest';
import { findBacklogs, rootsOfBacklog } from './index.js';
import { samples } from './samples.test-support.js';

function found(files) {
  const paths = Object.keys(files).map((path) => `app/${path}`);
  const children = (folder) => [
    ...new Set(
      paths.flatMap((path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1).split('/')[0] : [])),
    ),
  ];
  const read = (path) => (paths.includes(path) ? Buffer.from(files[path.slice(4)]) : undefined);
  return findBacklogs('app', { children, read }).map((path) => path.slice(4));
}

test.each(Object.entries(samples))('%s is found where its tool keeps it, as one backlog', (_, files) => {
  const [main] = Object.keys(files);
  expect(found(files)).toEqual([main]);
  expect(rootsOfBacklog(`apps/app/${main}`)).toContain('apps/app');
  expect(rootsOfBacklog(main)).toContain('.');
});

const prd = samples['prd.json'];
const plan = '- [ ] Add a cart';

test.each([
  ['two with tasks are both named', { ...prd, '@fix_plan.md': plan }, ['prd.json', '@fix_plan.md']],
  [
    'each change is a candidate, but no archived one',
    {
      'openspec/changes/a/tasks.md': plan,
      'openspec/changes/b/tasks.md': plan,
      'openspec/changes/archive/c/tasks.md': plan,
    },
    ['openspec/changes/a/tasks.md', 'openspec/changes/b/tasks.md'],
  ],
  [
    'a file without tasks gives way',
    { 'prd.json': '{ "roadmap": {} }', 'tasks.md': 'Prose.', 'fix_plan.md': plan },
    ['fix_plan.md'],
  ],
  [
    'a broken file does not give way',
    { 'prd.json': '{ "userStories": [', 'fix_plan.md': plan },
    ['prd.json', 'fix_plan.md'],
  ],
  ['a file without tasks is all there is', { 'IMPLEMENTATION_PLAN.md': 'Prose.' }, ['IMPLEMENTATION_PLAN.md']],
  ['a document among the plans is no backlog', { 'docs/plans/holiday.md': plan }, []],
  [
    "the planner's draft gives way to its copy",
    { ...samples['TASKS.json'], 'specs/TASKS.json': '[{ "action": "a" }]' },
    ['.agent/TASKS.json'],
  ],
  ['a checklist without its JSON stands alone', { '.agent/task.md': plan }, ['.agent/task.md']],
])('%s', (_, files, backlogs) => {
  expect(found(files)).toEqual(backlogs);
});
