import { expect, test } from 'vitest';
import { RalphError } from '#config';
import { markDone, reopenTask, runBuild } from '#loop';
import { trackerOn } from '#trackers';
import { honestWork } from './support/fixture.js';
import { answering, plainProject } from './support/in-process.js';

const passed = { status: 'passed' };

/** Issues in memory, real git and a scripted agent. The one check fails while a task's file says so. */
function ticketShop(issues, { scripts = {}, config = {} } = {}) {
  const projects = { app: { backlog: { github: { label: 'ralph' } } } };
  const ws = plainProject({}, { sandbox: false, attempts: 1, projects, ...config });
  ws.script(scripts);
  const open = new Map();
  const add = (id, more) =>
    open.set(id, { id, url: `url/${id}`, title: `Add ${id}`, text: '', blockedBy: [], comments: [], ...more });
  for (const [id, more] of Object.entries(issues)) add(id, more);
  const said = [];
  const reach = (what) => {
    if (shop.isDown?.(what)) throw new RalphError('The tracker is down.');
  };
  const api = {
    name: 'Issues',
    list: async () => (reach('list'), structuredClone([...open.values()])),
    find: async (id) => (reach('find'), structuredClone(open.get(id))),
    isOpen: async (id) => open.has(id),
    async comment(id, text) {
      reach('comment');
      said.push(`${id} ${/`nx-ralph (\w+)/.exec(text)[1]}`);
      open.get(id).comments.push({ text, at: Date.now() });
    },
    close: async (id) => (reach(`close ${id}`), void open.delete(id)),
  };
  const check = {
    phase: 'commit',
    async run({ job }) {
      await shop.duringCheck?.(job);
      const rejection = { kind: 'gate', summary: 'It is red.', detail: 'It is red.' };
      return shop.isRed?.(job) ? { status: 'failed', rejection } : passed;
    },
  };
  const checks = { list: [check], branch: async (_context, _since, commit) => ({ ...passed, commit }) };
  const shop = Object.assign(ws, {
    open,
    add,
    said,
    tasks: () => ws.calls().map(({ task }) => task),
    /** What another clone lacks. */
    forget: () => ws.sh('rm -rf .git/nx-ralph .nx-ralph'),
    byHand: (act, id, ...more) =>
      ws.session((session) => act({ ...session, checks, trackers: [trackerOn(api)] }, { id }, ...more)),
    async build(options = {}) {
      let ok;
      const run = async (session) => (ok = await runBuild({ ...session, checks, trackers: [trackerOn(api)] }, options));
      const output = await ws.session(run);
      return { ok, output };
    },
  });
  return shop;
}

test('tickets land by priority and links, are told once, and close only when they are merged', async () => {
  const ws = ticketShop({
    A: { blockedBy: ['C'] },
    B: { priority: 1 },
    C: { text: 'Priority: high\n\n- [ ] C exists' },
  });
  expect((await ws.build()).ok).toBe(true);
  expect(ws.landed()).toEqual(['B', 'C', 'A']);
  expect(ws.git('diff', '--name-only', 'main').split('\n')).toEqual(
    ['A', 'B', 'C'].map((id) => `apps/app/src/${id}.js`),
  );
  expect(ws.open.get('A').comments[0].text).toMatch(new RegExp(`${ws.git('rev-parse', 'HEAD')}[^]*Grade: unchecked`));
  await ws.build();
  ws.forget();
  await ws.build();
  expect([ws.said, ws.tasks().length, ws.open.size]).toEqual([['B done', 'C done', 'A done'], 3, 3]);

  ws.sh('git switch -q main && git merge -q --squash ralph/app && git commit -q --no-edit');
  expect((await ws.build()).ok).toBe(true);
  expect([ws.said.slice(3), ws.open.size]).toEqual([['A merged', 'B merged', 'C merged'], 0]);
  expect((await ws.build()).ok).toBe(true);
  ws.add('D');
  await ws.build();
  expect([ws.git('branch', '--show-current'), ws.tasks().at(-1)]).toEqual(['ralph/app-2', 'D']);
});

test('a ticket that another clone has done is not done again, nor is anything built on it, until --task asks', async () => {
  const ws = ticketShop({ A: {} });
  await ws.build();
  ws.sh('git switch -q main && git branch -qD ralph/app');
  ws.forget();
  ws.add('B', { blockedBy: ['A'] });
  const { output } = await ws.build({ retryFailed: true });
  expect(output).toMatch(/skipped A Add A\n.*which this branch lacks[^]*blocked B/);
  expect(ws.tasks()).toEqual(['A']);
  await ws.build({ task: 'A' });
  expect([ws.landed(), ws.said]).toEqual([['A'], ['A done', 'A done']]);
});

test('a failure and a question are told to the ticket, hold in another clone, and end with an answer there', async () => {
  const question = answering({ status: 'blocked', question: 'Which @currency?' });
  const ws = ticketShop({ A: {}, B: {} }, { scripts: { B: [question, honestWork] } });
  ws.isRed = () => true;
  expect((await ws.build()).ok).toBe(false);
  expect(ws.open.get('B').comments[0].text).toContain('```text\nWhich @currency?\n```');
  ws.forget();
  await ws.build();
  expect([ws.said, ws.tasks(), ws.git('rev-list', '--count', 'main..')]).toEqual([
    ['A failed', 'B blocked'],
    ['A', 'B'],
    '0',
  ]);

  ws.isRed = undefined;
  ws.open.get('B').comments.push({ text: 'Euros', at: Date.now() });
  await ws.build();
  expect([ws.landed(), ws.calls().at(-1).prompt]).toEqual([['B'], expect.stringContaining('Euros')]);
});

test('a ticket that is edited or closed during its attempt does not land as it was', async () => {
  const ws = ticketShop({ A: {}, B: {} }, { scripts: { A: ['echo old > apps/app/old.js', honestWork] } });
  ws.duringCheck = ({ id }) => (id === 'A' ? (ws.open.get('A').text = 'In other words') : ws.open.delete('B'));
  await ws.build();
  expect([ws.tasks(), ws.landed(), ws.exists('apps/app/old.js')]).toEqual([['A', 'A', 'B'], ['A'], false]);
  expect(ws.calls()[1].prompt).toContain('In other words');
  expect(ws.savedRefs().some((ref) => ref.includes('/B/'))).toBe(true);
});

test('an outage loses neither work that has passed nor what a ticket is to be told', async () => {
  const ws = ticketShop({ A: {} });
  ws.duringCheck = () => (ws.isDown = () => true);
  const first = await ws.build();
  expect([first.ok, ws.landed(), first.output]).toEqual([false, [], expect.stringContaining('The tracker is down.')]);
  ws.isDown = (what) => what === 'comment';
  expect((await ws.build()).output).toContain('A has not been told');
  ws.isDown = undefined;
  await ws.build();
  expect([ws.tasks(), ws.landed(), ws.said]).toEqual([['A'], ['A'], ['A done']]);
  expect(ws.open.get('A').comments[0].text).toContain('Grade: unchecked');
});

test('a merged ticket that could not be closed holds up no other, and the next run closes it without a second comment', async () => {
  const ws = ticketShop({ A: {}, B: {} });
  await ws.build();
  ws.sh('git switch -q main && git merge -q ralph/app');
  ws.isDown = (what) => what === 'close A';
  expect((await ws.build()).output).toContain('A has not been told');
  expect.soft([...ws.open.keys()]).toEqual(['A']);
  ws.isDown = undefined;
  await ws.build();
  expect([ws.open.size, ws.said.slice(2)]).toEqual([0, ['A merged', 'B merged']]);
});

test("a clone of a checkout that is on the run's branch does not take that for the default branch", async () => {
  const ws = ticketShop({ A: {} });
  await ws.build();
  ws.sh('git clone -q --bare . ../first.git && git remote add origin ../first.git');
  ws.sh('git fetch -q origin && git remote set-head origin --auto');
  await ws.build();
  expect([ws.said, ws.open.size]).toEqual([['A done'], 1]);
});

test('a clone of a checkout that is on a feature branch closes a ticket only once main has it', async () => {
  const ws = ticketShop({ A: {} });
  await ws.build();
  ws.sh('git clone -q . ../first && git -C ../first branch -m feature && git -C ../first branch main origin/main');
  ws.sh('git remote add origin ../first && git fetch -q origin && git remote set-head origin --auto');
  await ws.build();
  expect([ws.said, ws.open.size]).toEqual([['A done'], 1]);
  ws.sh('git -C ../first branch -f main feature && git fetch -q origin');
  await ws.build();
  expect(ws.open.size).toBe(0);
});

test('a ticket that is reopened after its merge is a task again, though its clock is ahead', async () => {
  const ws = ticketShop({ A: {} }, { scripts: { A: 'echo more >> apps/app/src/A.js' } });
  await ws.build();
  const { comments } = ws.open.get('A');
  ws.sh('git switch -q main && git merge -q ralph/app');
  ws.add('A', { comments, reopenedAt: Date.now() + 3_600_000 });
  await ws.build();
  expect([ws.landed(), ws.open.has('A')]).toEqual([['A', 'A'], true]);
});

test('a hook that drops the trailer stops the run, where the ticket would be done for ever', async () => {
  const ws = ticketShop({ A: {} });
  ws.sh(`printf '#!/bin/sh\\nsed -i /^Ralph-Task/d "$1"\\n' > .git/hooks/commit-msg && chmod +x .git/hooks/commit-msg`);
  const { ok, output } = await ws.build();
  expect([ok, ws.tasks(), output]).toEqual([false, ['A'], expect.stringContaining('took the Ralph-Task line out')]);
});

test('a ticket that a person has fixed gets an empty commit and is told so, and can be reopened until it closes', async () => {
  const ws = ticketShop({ A: {} });
  ws.isRed = () => true;
  await ws.build();
  ws.isRed = undefined;
  ws.write({ 'apps/app/src/mine.js': 'export {};\n' });
  ws.commit('fix: by hand');
  await ws.byHand(markDone, 'A');
  expect([ws.landed(), ws.git('diff', 'HEAD^'), ws.said]).toEqual([['A'], '', ['A failed', 'A done']]);
  expect(ws.open.get('A').comments.at(-1).text).toContain('A person did it on ralph/app');

  await ws.byHand(reopenTask, 'A', 'Also for guests');
  expect((await ws.build()).ok).toBe(true);
  expect(ws.calls().at(-1).prompt).toContain('Also for guests');
  expect([ws.landed(), ws.said.slice(2)]).toEqual([['A', 'A'], ['A done']]);
  ws.open.delete('A');
  await expect(ws.byHand(reopenTask, 'A', 'More')).rejects.toThrow('If it is closed, reopen it there');
});

test('a ticket is not taken for the task of an earlier backlog file that had its number', async () => {
  const ws = ticketShop({ 12: {} });
  ws.git('commit', '--allow-empty', '-m', 'feat(app): an old task\n\nRalph-Task: app/12');
  await ws.build();
  expect([ws.tasks(), ws.said, ws.open.has('12')]).toEqual([['12'], ['12 done'], true]);
  ws.sh('git switch -q main && git merge -q --squash ralph/app && git commit -q --no-edit');
  await ws.build();
  expect([ws.tasks(), ws.open.has('12')]).toEqual([['12'], false]);
});
