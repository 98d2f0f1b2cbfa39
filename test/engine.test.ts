import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runBuild } from '#loop';
import { honestWork, story } from './support/fixture.js';
import { plainProject } from './support/in-process.js';

const passed = { status: 'passed' };
const failed = (kind, detail = kind) => ({ status: 'failed', rejection: { kind, summary: detail, detail } });
const contested = { status: 'contested', contest: { weakenings: [{ path: 'a.test.js', reason: 'was gutted' }] } };

/** A check that gives these answers in turn, and then passes. */
const answering = (phase, ...answers) => ({ phase, run: () => answers.shift() ?? passed });

/** Agents that start no process. Each call adds a line to a file, and ends in the next of these ways. */
function agentsEnding(...outcomes) {
  const models = [];
  const run = async ({ agent, cwd }) => {
    const outcome = { ending: { kind: 'finished' }, toolCalls: 1, ...outcomes.shift() };
    models.push(agent.model);
    if (outcome.toolCalls > 0) appendFileSync(join(cwd, 'work.txt'), `${models.length}\n`);
    return { finalText: '', answer: '', durationMs: 1, ...outcome };
  };
  return { models, run, check() {}, reports: () => ({ costUsd: true, tokens: true }) };
}

/** Real git and real worktrees, with the product's checks replaced by these. */
async function buildWith(list, { tasks = ['A'], config, scripts = {}, branch, agents } = {}) {
  const files = { 'apps/app/prd.json': { userStories: tasks.map((id) => story(id)) } };
  const ws = plainProject(files, { sandbox: false, ...config });
  ws.script(scripts);
  const checks = {
    list: typeof list === 'function' ? list(ws) : list,
    story: () => expect.unreachable(),
    branch: branch ?? (async (_context, _since, commit) => ({ status: 'passed', commit })),
  };
  let ok;
  const output = await ws.session(
    async (session) => (ok = await runBuild({ ...session, checks, agents: agents ?? session.agents }, {})),
  );
  return { ws, ok, output };
}

test('checks run by phase, and the commit that they saw is the one that lands', async () => {
  const seen = [];
  const noting = (phase) => ({ phase, run: ({ commit }) => (seen.push([phase, commit]), passed) });
  const { ws, ok } = await buildWith(['review', 'commit', 'diff', 'work'].map(noting));
  const head = ws.git('rev-parse', 'HEAD');
  expect([ok, ws.landed()]).toEqual([true, ['A']]);
  expect(seen).toEqual([
    ['work', undefined],
    ['diff', undefined],
    ['commit', head],
    ['review', head],
  ]);
});

test("a new check's instructions reach the coder, and its summary the reports", async () => {
  const check = {
    phase: 'commit',
    instruct: () => ({ verify: 'Leave no TODO.' }),
    run: ({ paths }, { gateSite }) =>
      readFileSync(gateSite.worktree.file(paths[0]), 'utf8').includes('TODO')
        ? failed('gate', 'A TODO is left.')
        : { status: 'passed', summary: 'no TODO' },
  };
  const { ws, output } = await buildWith([check], { scripts: { A: ['echo TODO > apps/app/src/A.js', honestWork] } });
  const [first, second] = ws.calls().map(({ prompt }) => prompt);
  expect(first).toContain('Leave no TODO.');
  expect(second).toContain('A TODO is left.');
  expect(output).toContain('Evidence: no TODO');
});

test.each([
  ['gate', 'keeps', '1\n1'],
  ['guard', 'discards', '1'],
])('a rejection of the kind %s %s the work', async (kind, _, content) => {
  const { ws } = await buildWith([answering('work', failed(kind))], { scripts: { A: 'echo 1 >> work.txt' } });
  expect(ws.git('show', 'HEAD:work.txt')).toBe(content);
});

test('no check runs after one that has failed', async () => {
  const ran = [];
  const list = [
    answering('commit', failed('gate', 'First.')),
    { phase: 'commit', run: () => (ran.push('second'), passed) },
  ];
  const { ws } = await buildWith(list);
  expect(ws.calls()[1].prompt).toContain('First.');
  expect(ran).toEqual(['second']);
});

test('a task whose attempts are spent is put aside, and the next one goes on', async () => {
  const list = [answering('commit', failed('gate'), failed('gate', 'Other.'))];
  const { ws, ok } = await buildWith(list, { tasks: ['A', 'B'], config: { attempts: 2 } });
  expect([ok, ws.landed()]).toEqual([false, ['B']]);
  expect(ws.read('apps/app/known-issues.md')).toContain('## A failed');
});

test.each([
  ['no reviewer is configured', false, [], []],
  ['no check has ruled on it', true, [], []],
  ['a review has approved', true, [answering('review', { ...passed, shows: { review: true } })], ['A']],
])('contested work lands only with approval: %s', async (_, review, reviewers, landed) => {
  const config = { attempts: 1, review: review && 'always' };
  const { ws } = await buildWith([answering('diff', contested), ...reviewers], { config });
  expect(ws.landed()).toEqual(landed);
});

test('what a check leaves running is ended after the review, even one that throws', async () => {
  const order = [];
  const list = [
    { phase: 'commit', run: () => ({ ...passed, release: async () => order.push('released') }) },
    { phase: 'review', run: () => (order.push('review'), Promise.reject(new Error('Broken'))) },
  ];
  await expect(buildWith(list)).rejects.toThrow('Broken');
  expect(order).toEqual(['review', 'released']);
});

test('when the branch moves while the lock is given up, the work is checked again, and no coder starts', async () => {
  const tips = [];
  const list = (ws) => [
    {
      phase: 'review',
      async run({ tip }, _, unlocked) {
        if (tips.push(tip) === 1) await unlocked(async () => ws.git('commit', '--allow-empty', '-qm', 'mine'));
        return passed;
      },
    },
  ];
  const { ws } = await buildWith(list);
  expect(tips).toEqual(ws.git('rev-parse', 'HEAD~2', 'HEAD~').split('\n'));
  expect(ws.calls()).toHaveLength(1);
});

test("several workers are never in the gates' worktree together", async () => {
  const order = [];
  const check = {
    phase: 'commit',
    async run({ job }, { repository }) {
      order.push(job.id);
      await repository.git.text(['status']);
      order.push(job.id);
      return passed;
    },
  };
  const { ws } = await buildWith([check], { tasks: ['A', 'B', 'C'], config: { parallel: 3 } });
  expect(ws.landed().toSorted()).toEqual(['A', 'B', 'C']);
  expect(order).toEqual(ws.landed().flatMap((id) => [id, id]));
});

test.each([
  ['failed', 1, true],
  ['not-proven', 0, false],
])('a final proof that ends as %s gets %i repairs', async (first, repairs, succeeds) => {
  const statuses = [first];
  const failures = [{ project: 'app', layer: 'test', command: 'false' }];
  const branch = async (_context, _since, commit) => ({ status: statuses.shift() ?? 'passed', commit, failures });
  const { ws, ok } = await buildWith([], { branch });
  expect([ws.calls('repair').length, ok]).toEqual([repairs, succeeds]);
});

test('work that was cut off is carried on, and only the whole is checked', async () => {
  const seen = [];
  const check = { phase: 'work', run: ({ work }) => (seen.push(work.commit), passed) };
  const { ws } = await buildWith([check], {
    agents: agentsEnding({ ending: { kind: 'cut-off', why: 'Time is up.' } }),
  });
  expect([ws.git('show', 'HEAD:work.txt'), seen.length]).toEqual(['1\n2', 1]);
});

test('an agent at its limit spends no attempt, and the fallback takes over', async () => {
  const agents = agentsEnding({ ending: { kind: 'unavailable', cause: 'limit', message: 'Spent.' }, toolCalls: 0 });
  const [agent, spare] = ['first', 'spare'].map((model) => ({ name: 'claude', model }));
  const { ws } = await buildWith([], { agents, config: { attempts: 1, agent, fallback: [spare] } });
  expect([agents.models, ws.landed()]).toEqual([['first', 'spare'], ['A']]);
});

test('no coder starts once the cost limit is spent', async () => {
  const agents = agentsEnding({ costUsd: 1 });
  const { ws, ok } = await buildWith([], { agents, tasks: ['A', 'B'], config: { limits: { costUsd: 1 } } });
  expect([ok, agents.models.length, ws.landed()]).toEqual([false, 1, ['A']]);
});
