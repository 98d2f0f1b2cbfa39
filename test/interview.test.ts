import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createChecks } from '#checks';
import { runBuild } from '#loop';
import { interview } from '#planning';
import { exits, leanShop, shop } from './support/fixture.js';
import { answering, plainProject } from './support/in-process.js';
import { scriptedReviewer } from './support/reviewer.js';
import { inTerminal, keys } from './support/terminal.js';

const task = (id, title, more = {}) => ({ id, title, acceptanceCriteria: [`${id} is tested`], ...more });
const addNote = task('note', 'Add notes', { field_requirements: { Note: [] } });
const draftWith = (more = {}, tasks = [addNote]) => ({
  title: 'Notes',
  vision: { summary: 'Keeps notes.', surfaces: ['A library'], demo: ['Add "milk"'], nonGoals: ['Sync'] },
  design: {
    states: { loading: 'Never', empty: 'An empty list', error: 'Throws', success: 'The note', partial: 'Never' },
    edgeCases: ['An empty text is refused'],
  },
  foundation: { stack: ['Node'], environment: ['None'], models: { Note: { id: 'string', text: 'string' } } },
  risks: [{ risk: 'Ids collide', mitigation: 'Use UUIDs' }],
  testStrategy: { frameworks: ['node:test'], goldenPath: 'Add a note and read it back.' },
  stories: [{ title: 'Keep a note', description: 'To remember.', acceptanceCriteria: ['It is kept'], tasks }],
  conventions: ['Ids are UUIDs.'],
  ...more,
});
const asking = (...topics) =>
  answering({ questions: topics.map((topic) => ({ topic, question: `About ${topic}?`, suggestion: `Our ${topic}` })) });
const nothing = answering({ questions: [] });
const finding = (text) => answering({ findings: [{ kind: 'vague', text }] });
const sound = answering({ findings: [] });
const twice = keys.enter.repeat(2);

test('an empty project goes through the interview in a terminal, past Ctrl-C, and is built in sync with its spec', async () => {
  const ws = shop({ tasks: null, files: { 'apps/app': null } });
  ws.write({ 'apps/app/project.json': { name: 'app' } });
  ws.commit();
  ws.write({ 'mine.txt': 'staged' });
  ws.git('add', 'mine.txt');
  const tasks = [addNote, task('tests', 'Set up tests', { bootstrap: true })];
  const stack = { topic: 'stack', question: 'Which runtime?', suggestion: 'Deno', alternatives: ['Node'] };
  const open = (topic) => ({ topic, question: `About ${topic}?`, suggestion: `Our ${topic}` });
  const vision = { ...draftWith().vision, nonGoals: ['Sync', 'Search'] };
  ws.script({
    'interview-vision': [asking('surfaces', 'stories', 'demo', 'non-goals'), nothing],
    'interview-design': [
      asking('states', 'edge-cases'),
      answering({ questions: [{ topic: 'states', question: '"The usual" is generic.', suggestion: 'Throw' }] }),
      nothing,
    ],
    'interview-foundation': [answering({ questions: [stack, open('data-model'), open('environment')] }), nothing],
    'interview-risks': [asking('risks'), asking('risks', 'test-frameworks', 'golden-path'), nothing],
    'interview-draft': [answering(draftWith({}, tasks)), answering(draftWith({ vision }, tasks))],
    'interview-check': finding('"It is kept" names no time'),
    'US-001': `cd apps/app; echo "import 'node:test';" > first.test.js
      echo '{ "name": "app", "targets": { "test": { "command": "node --test", "options": { "cwd": "apps/app" } } } }' > project.json`,
    'US-002': `echo 'export interface Note { id: string; text: string }' > apps/app/note.ts`,
  });
  const command = ['g', 'nx-ralph:interview', '--project=app'];

  const first = inTerminal(ws, command);
  await first.on('What do you want to build?', `A place for notes${twice}`);
  await first.on('About surfaces?', `A library\r\rand $(nothing) else${twice}`);
  await first.on('About stories?', keys.interrupt);
  expect(await first.ended).toMatchObject({ exitCode: 1, output: expect.stringContaining('Your answers are saved') });
  expect(ws.git('status', '--short')).toBe('A  mine.txt');

  const second = inTerminal(ws, command);
  for (const topic of ['stories', 'demo', 'non-goals']) await second.on(`About ${topic}?`, twice);
  await second.on('About states?', `The usual${twice}`);
  await second.on('About edge-cases?', twice);
  await second.on('"The usual" is generic.', twice);
  await second.on('Which runtime?', keys.down + keys.enter);
  for (const topic of ['data-model', 'environment', 'risks', 'test-frameworks', 'golden-path'])
    await second.on(`About ${topic}?`, twice);
  await second.on('Is "Vision" right?', keys.enter);
  await second.on('Is "Design" right?', keys.down + keys.enter);
  await second.on('What should change?', `Leave search out${twice}`);
  const sections = ['Vision', 'Design', 'Technical foundation', 'Risks and test strategy', 'Stories', 'Tasks'];
  for (const title of [...sections, 'Conventions']) await second.on(`Is "${title}" right?`, keys.enter);
  await second.on('Have the draft mended?', 'n');
  await second.on('Commit these files?', 'y');
  expect(await exits(0, second.ended)).not.toContain('About surfaces?');

  expect(ws.calls('interview-vision')).toHaveLength(2);
  expect(ws.calls('interview-risks')[1].prompt).toContain('No question has the topic "golden-path"');
  expect(ws.calls('interview-draft')[1].prompt).toContain('Design: Leave search out');
  expect(ws.read('apps/app/specs/spec.md')).toMatch(/- Search[^]*### Golden path[^]*### Keep a note/);
  expect(ws.read('apps/app/specs/brainstorm.md')).toMatch(
    /A place for notes[^]*> A library\n>\n> and \$\(nothing\) else[^]*> Our stories[^]*> Node[^]*names no time/,
  );
  expect(ws.git('show', '--format=%s', '--name-only').split(/\n+/)).toEqual([
    'chore(app): specify and plan Notes',
    ...['AGENTS.md', 'IMPLEMENTATION_PLAN.md', 'specs/CONTEXT.json', 'specs/brainstorm.md', 'specs/spec.md'].map(
      (file) => `apps/app/${file}`,
    ),
  ]);

  await exits(0, ws.run('build'));
  expect(ws.landed()).toEqual(['US-001', 'US-002']);
  expect(ws.calls('US-002')[0].prompt).toMatch(/Ids are UUIDs[^]*Part of the story "Keep a note"/);
  await exits(0, ws.run('sync', '--check'));
  expect(ws.json('apps/app/specs/IMPLEMENTATION_DELTA.json').models).toMatchObject([{ name: 'Note', status: 'match' }]);
  expect(ws.git('status', '--short')).toBe('A  mine.txt');
});

test('--answers needs no terminal, a dry run writes nothing, and the real run then calls no model', async () => {
  const ws = leanShop({ tasks: null });
  ws.write({ '../answers.yaml': 'idea: A place for notes\nanswers:\n  golden-path: Add milk\n' });
  ws.script({
    'interview-draft': [answering(draftWith()), answering(draftWith({ assumptions: ['Kept for a year'] }))],
    'interview-check': [finding('"It is kept" names no time'), finding('A year of which calendar?')],
  });
  const command = ['g', 'nx-ralph:interview', '--project=app', '--answers=../answers.yaml'];
  expect(await exits(0, ws.nx([...command, '--dry-run', '--commit']))).toContain('CREATE apps/app/specs/spec.md');
  expect([ws.git('status', '--short'), ws.subjects().length]).toEqual(['', 1]);

  await exits(0, ws.nx(command));
  expect(ws.calls().map(({ task }) => task.replace('interview-', ''))).toEqual(['draft', 'check', 'draft', 'check']);
  expect(ws.calls()[0].prompt).toMatch(/A place for notes[^]*Add milk/);
  expect(ws.read('apps/app/specs/brainstorm.md')).toMatch(/left open\n\n- vague: A year of which/);
  expect(ws.read('apps/app/specs/spec.md')).toContain('## Assumptions\n\n- Kept for a year');
  expect(ws.calls()[0].prompt).toMatch(/## The workspace[^]*adds its path to every task/);
  expect([ws.exists('.nx-ralph/app/interview.json'), ws.subjects().length]).toEqual([false, 1]);
});

describe('an interview', () => {
  const unattended = (files = {}, drafts = [draftWith()]) => {
    const ws = plainProject(files);
    ws.write({ '../brief.md': 'Notes, please.' });
    ws.script({ 'interview-draft': drafts.map(answering), 'interview-check': sound });
    return ws;
  };
  const run = (ws, options, dialogue?) =>
    ws.session(async (session) => {
      const { files, finish } = await interview(session, { cwd: ws.folder, ...options }, dialogue);
      ws.write(Object.fromEntries(files.map(({ path, content }) => [path, content])));
      await finish();
    });

  test('adds to the files of an earlier one, and replaces nothing in them', async () => {
    const files = {
      'apps/app/specs/spec.md': '# First\n',
      'apps/app/specs/CONTEXT.json': { models: { Note: { id: 'int' } } },
      'apps/app/prd.json': { userStories: [{ id: 'US-007', title: 'First', passes: true }] },
      'CLAUDE.md': '# Rules\n',
    };
    const ws = unattended(files, [draftWith({}, [task('again', 'First'), addNote])]);
    const output = await run(ws, { answers: 'brief.md' });
    expect(output).toMatch(/keeps its own definitions[^]*Note.id as string/);
    expect(output).toMatch(/are not added:\n- US-007 \(done\) First[^]*Commit CLAUDE.md, so that coders see/);
    expect(ws.read('apps/app/specs/spec.md')).toBe('# First\n');
    expect(ws.read('apps/app/specs/notes/spec.md')).toContain('Keeps notes.');
    expect(ws.json('apps/app/specs/CONTEXT.json').models).toEqual({ Note: { id: 'int', text: 'string' } });
    expect(ws.json('apps/app/prd.json').userStories).toMatchObject([{ passes: true }, { id: 'US-008' }]);
    expect(ws.read('CLAUDE.md')).toBe('# Rules\n\n## Conventions: Notes\n\n- Ids are UUIDs.\n');
    await expect(run(ws, { answers: 'brief.md', name: 'Notes' })).rejects.toThrow('Choose another --name');
  });

  test.each([
    ['a new plan', {}],
    ['a prd.json', { 'apps/app/prd.json': { userStories: [] } }],
  ])('writes its stories into %s, so that each gets its QA, and no prompt holds its record', async (_, files) => {
    const reviewer = scriptedReviewer();
    const ws = unattended(files, [draftWith({}, [task('add', 'Add notes'), task('list', 'List notes')])]);
    ws.config.review = { agent: reviewer.agent, when: 'contested', stories: true };
    await run(ws, { answers: 'brief.md', commit: true });
    await ws.session((session) => runBuild({ ...session, checks: createChecks() }, {}));
    expect(reviewer.calls().map(({ prompt }) => prompt)).toEqual([
      expect.stringMatching(/## Story \S+: Keep a note[^]*To remember\.[^]*List notes[^]*1\. It is kept/),
    ]);
    expect(ws.calls().at(-1).prompt).not.toContain('brainstorm');
  });

  test('says so where the backlog cannot hold stories', async () => {
    const ws = unattended({ 'apps/app/prd.json': [{ id: 'US-001', title: 'First', passes: true }] });
    ws.config.review = 'always';
    expect(await run(ws, { answers: 'brief.md' })).toContain('apps/app/prd.json cannot hold stories');
  });

  test('refuses a draft without a test strategy, or with tasks that could not run', async () => {
    const lost = draftWith({}, [task('a', 'Add a', { dependsOn: ['gone'] })]);
    const ws = unattended({}, [draftWith({ testStrategy: undefined }), lost, draftWith()]);
    expect(await run(ws, { answers: 'brief.md' })).toMatch(/needs the key "testStrategy"[^]*a depends on "gone"/);
    expect(ws.read('apps/app/IMPLEMENTATION_PLAN.md')).toContain('Add notes');
  });

  test('keeps its files when a hook refuses the commit', async () => {
    const ws = unattended();
    ws.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho Not today; exit 1\n' });
    chmodSync(join(ws.root, '.git/hooks/pre-commit'), 0o755);
    await expect(run(ws, { answers: 'brief.md', commit: true })).rejects.toThrow(/are written[^]*Not today/);
    expect(ws.read('apps/app/specs/spec.md')).toContain('Keeps notes.');
  });

  test('that is unfinished gives way to another only with --restart, and is then kept among the logs', async () => {
    const ws = unattended();
    await expect(run(ws, {})).rejects.toThrow('needs a terminal');
    ws.script({
      'interview-vision': 'echo No licence >&2; exit 1',
      'interview-draft': answering(draftWith()),
      'interview-check': sound,
    });
    ws.config.attempts = 1;
    await expect(run(ws, { idea: 'A calendar' }, { announce() {} })).rejects.toThrow(
      /no usable answer[^]*It said: No licence/,
    );
    await expect(run(ws, { answers: 'brief.md' })).rejects.toThrow('an unfinished interview about "A calendar"');
    await run(ws, { answers: 'brief.md', restart: true });
    expect(ws.sh('cat .nx-ralph/app/logs/*/interview-*.json')).toContain('A calendar');
  });
});
