import { delimiter } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { plan } from '#planning';
import { build } from '../packages/plugin/src/targets/build.js';
import { control } from '../packages/plugin/src/targets/control/control.js';
import { cliEnvironment } from './support/agent-clis.js';
import { honestWork, story } from './support/fixture.js';
import { answering, plainProject } from './support/in-process.js';
import { finding, says, scriptedReviewer } from './support/reviewer.js';
import { startScriptedModel } from './support/scripted-model.js';

const minute = 60_000;
/** How far the clock is ahead. */
let offset = 0;
const write = (id, content = '') => ({ write: { path: `apps/app/src/${id}.js`, content } });
const limited = [{ error: 'usage-limit' }];
const project = (ids, config, files = {}) =>
  plainProject({ 'apps/app/prd.json': { userStories: [...ids].map((id) => story(id)) }, ...files }, config);

/** Has a real CLI talk to a model that plays one list of steps for each process. The last list repeats. */
async function scriptCli(ws, name, plays, processMs = 0) {
  const prompts = [];
  let session;
  const model = await startScriptedModel(({ prompt, turn, body }) => {
    // A CLI may ask again after an error, within the same process.
    const id = body.prompt_cache_key ?? body.metadata.user_id;
    if (id !== session) {
      prompts.push(prompt);
      offset += processMs;
    }
    session = id;
    return plays[Math.min(prompts.length, plays.length) - 1][turn];
  });
  onTestFinished(model.close);
  const { env, binDirectory } = cliEnvironment(name, { url: model.url, home: ws.home });
  Object.assign(ws.env, env, { PATH: binDirectory + delimiter + ws.env.PATH });
  return prompts;
}

/** Runs the loop on a machine that sleeps through each wait: the clock jumps, and no timer fires for it. */
async function night(ws, { target = build, skip = (event) => event.leftMs ?? 0 } = {}) {
  let ok;
  offset = 0;
  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + offset);
  const events = [];
  const output = await ws
    .session(async (session) => {
      const emit = (event) => {
        session.emit(event);
        events.push(event);
        offset += skip(event) || 0;
      };
      // A jump of the clock while a CLI runs stands for time that it took, and not for sleep.
      const run = session.supervisor.run.bind(session.supervisor);
      session.supervisor.run = async (...args) => {
        const [before, finished] = [offset, await run(...args)];
        return { ...finished, durationMs: finished.durationMs + offset - before };
      };
      ok = await target({ ...session, emit }, {});
    })
    .finally(() => clock.mockRestore());
  const calls = events.filter(({ type }) => type === 'agent-ended');
  return {
    ok,
    output,
    events,
    calls: calls.map(({ taskId, attempt, call }) => `${taskId}${attempt} ${call.agent} ${call.outcome}`),
  };
}

describe('a usage limit', () => {
  test('hands the work so far to the fallback, and the preferred agent is back after its reset', async () => {
    const ws = project('ABC', { attempts: 1, limits: { iterations: 4 } });
    ws.config = { ...ws.config, agent: 'codex', fallback: [ws.agent] };
    await scriptCli(ws, 'codex', [[write('half', 'half'), ...limited], [write('C')]]);
    const { ok, output, calls } = await night(ws, {
      skip: ({ type, task }) => type === 'task-ended' && task.id === 'B' && 63 * minute,
    });
    expect(calls).toEqual(['A1 codex unavailable', 'A1 command finished', 'B1 command finished', 'C1 codex finished']);
    expect(ws.calls('A')[0].prompt).toMatch(/apps\/app\/src\/half.js \(new, 5 bytes\)[^]*stopped midway/);
    expect([ok, ws.read('apps/app/src/half.js')]).toEqual([true, 'half\n']);
    expect(output).toMatch(/codex \(agent\) is at its limit[^]*Attempt 1 of 1, by command \(fallback\[0\]\)/);
    expect(output).not.toContain('Waiting');
  });

  test('of every agent is waited out with a countdown, and costs no attempt and no iteration', async () => {
    const ws = project('A', { agent: 'codex', attempts: 1, limits: { iterations: 1 } });
    const prompts = await scriptCli(ws, 'codex', [limited, [write('A')]]);
    const { ok, output } = await night(ws, {
      skip: ({ leftMs }) => (leftMs > 20 * minute ? leftMs - (leftMs > 31 * minute ? 30 : 15) * minute : leftMs),
    });
    expect(ok).toBe(true);
    expect(output.match(/(?<=Waiting for codex \(agent\): ).*(?= left, until \d\d:)/g)).toEqual([
      expect.stringMatching(/^1 h [01] min$/),
      '30 min',
      '15 min',
    ]);
    expect(prompts[1]).toBe(prompts[0]);
  });

  test.each([
    [{ stop: true }, false, 'Stopped: You asked it to stop.'],
    [{ skip: 'A' }, true, 'A is skipped. Its work so far is kept'],
  ])('is not waited out after ralph-control has said %j', async (order, isOk, said) => {
    const ws = project('A', { agent: 'codex' });
    await scriptCli(ws, 'codex', [limited]);
    let ordered;
    const steered = (session) => {
      const emit = (event) => {
        session.emit(event);
        if (event.type === 'waiting') ordered ??= control(session, order);
      };
      return build({ ...session, emit }, {});
    };
    const { ok, output, calls } = await night(ws, { target: steered, skip: () => 0 });
    await ordered;
    expect([ok, calls]).toEqual([isOk, ['A1 codex unavailable']]);
    expect(output).toContain(said);
  });

  test.each(['waitSeconds', 'runSeconds'])('that outlasts limits.%s stops the run at once', async (limit) => {
    const ws = project('A', { agent: 'codex', limits: { [limit]: 600 } });
    await scriptCli(ws, 'codex', [limited]);
    const { ok, output } = await night(ws);
    expect(output).toMatch(new RegExp(`Stopped: No provider[^]*would pass limits.${limit}. No attempt was spent`));
    expect([ok, output.includes('Waiting for')]).toEqual([false, false]);
  });

  test("sends a planner's question to the fallback too", async () => {
    const ws = plainProject();
    ws.config = { ...ws.config, agent: 'claude', fallback: [ws.agent], attempts: 1, limits: { iterations: 1 } };
    await scriptCli(ws, 'claude', [limited]);
    ws.script({ plan: answering({ tasks: [{ id: 'a', title: 'Add a', acceptanceCriteria: ['a exists'] }] }) });
    const { output, calls } = await night(ws, { target: plan });
    expect(calls).toEqual(['plan1 claude unavailable', 'plan1 command finished']);
    expect(output).toMatch(/command \(fallback\[0\]\) stands in as the planner[^]*1 task added/);
  });
});

test('a reviewer at its limit has a stand-in, whom the review names', async () => {
  const ws = project('A', { fallback: [scriptedReviewer().agent], review: { agent: 'claude' } });
  await scriptCli(ws, 'claude', [limited]);
  const { ok, events, calls } = await night(ws);
  expect([ok, calls]).toEqual([true, ['A1 command finished', 'A1 claude unavailable', 'A1 command finished']]);
  expect(events.find(({ type }) => type === 'reviewed').review.reviewer).toBe('command');
});

describe('an outage', () => {
  test('is tried again after ever longer waits, and then the fallback takes over', async () => {
    const ws = project('A', { attempts: 1 });
    ws.config = { ...ws.config, agent: 'claude', fallback: [ws.agent] };
    await scriptCli(ws, 'claude', [[{ error: 'overloaded' }]]);
    const { ok, events, calls } = await night(ws);
    expect(calls).toEqual([...Array(3).fill('A1 claude unavailable'), 'A1 command finished']);
    const waits = events.filter(({ type }) => type === 'waiting');
    expect([ok, waits.length, waits[0].leftMs <= 5000, waits[1].leftMs > 5000]).toEqual([true, 2, true, true]);
  });

  test('that never ends stops the run, since the time that a CLI takes to give up counts as waiting', async () => {
    const ws = project('A', { agent: 'codex', limits: { waitSeconds: 3000 } });
    await scriptCli(ws, 'codex', [[{ error: 'server' }]], 30 * minute);
    const { ok, output, calls } = await night(ws);
    expect([ok, calls.length]).toEqual([false, 2]);
    expect(output).toContain('would pass limits.waitSeconds');
  });
});

describe('an agent that cannot be used', () => {
  test('stops the run when it is the preferred one, and no fallback hides that', async () => {
    const ws = project('A', {});
    ws.config = { ...ws.config, agent: 'claude', fallback: [ws.agent] };
    await scriptCli(ws, 'claude', [[{ error: 'no-credit' }]]);
    const { ok, output, calls } = await night(ws);
    expect([ok, calls]).toEqual([false, ['A1 claude unusable']]);
    expect(output).toMatch(/Stopped: claude \(agent\) cannot be used[^]*Add credit/);
  });

  test('is left out when it is a spare, and the summary names its setting', async () => {
    const ws = project('AB', { attempts: 2, escalate: { name: 'codex', model: 'no-such-model' } });
    await scriptCli(ws, 'codex', [[{ error: 'unknown-model' }]]);
    ws.script({ default: ['true', honestWork] });
    const { ok, output, calls } = await night(ws);
    expect([ok, calls.filter((call) => call.includes('codex'))]).toEqual([true, ['A2 codex unusable']]);
    expect(output).toMatch(
      /2 of 2 done[^]*codex no-such-model \(escalate\) cannot be used[^]*give the codex agent a model/,
    );
  });

  test('is found before any agent starts, whichever setting names it', async () => {
    const ws = project('A', {});
    const [base, missing] = [ws.config, { command: ['no-such-agent'] }];
    for (const [setting, config] of Object.entries({
      'fallback[1]': { fallback: [ws.agent, missing] },
      escalate: { escalate: missing },
      'review.agent': { review: { agent: missing } },
    })) {
      ws.config = { ...base, ...config };
      await expect(night(ws)).rejects.toThrow(`correct ${setting}.command in ralph.config.ts`);
    }
    expect(ws.calls()).toEqual([]);
  });
});

describe('a full context', () => {
  const full = { error: 'context' };

  test('gets a shorter prompt with the work so far, also after a restart, and only the first is free', async () => {
    const long = (word) => `${word} `.repeat(1500);
    const ws = project(
      'A',
      { agent: 'codex', attempts: 2, limits: { iterations: 1 } },
      { 'AGENTS.md': long('guide'), 'apps/app/specs/cart.md': long('spec'), 'apps/app/learnings.md': long('lesson') },
    );
    const prompts = await scriptCli(ws, 'codex', [[write('half', 'half'), full], [full], [write('A')]]);
    expect((await night(ws)).output).toContain('no attempt is spent');
    ws.config.limits = {};
    const { ok, calls } = await night(ws);
    expect([ok, calls]).toEqual([true, ['A1 codex cut-off', 'A2 codex finished']]);
    expect(prompts[0]).toMatch(/guide guide[^]*spec spec[^]*lesson lesson/);
    for (const prompt of prompts.slice(1)) {
      expect(prompt.length).toBeLessThan(prompts[0].length / 4);
      expect(prompt).toMatch(/What gets an attempt refused[^]*- `true`[^]*A exists[^]*half.js \(new, 5 bytes\)/);
      expect(prompt).toContain('- AGENTS.md\n- apps/app/learnings.md\n- apps/app/specs/cart.md');
    }
    expect(ws.exists('apps/app/src/half.js')).toBe(true);
  });

  test('costs codex its count of tokens, of which the run warns once', async () => {
    const ws = project('A', { agent: 'codex', attempts: 1, limits: { tokens: 1e6 } });
    await scriptCli(ws, 'codex', [[{ shell: 'true' }, full]]);
    const { output, calls } = await night(ws);
    expect(calls).toEqual(['A1 codex cut-off', 'A1 codex cut-off']);
    expect(output.split('1 failed')[0].match(/codex ended without reporting its tokens/g)).toHaveLength(1);
  });

  test('has a planner read the specs by path', async () => {
    const ws = plainProject({}, { agent: 'claude', attempts: 1 });
    const prompts = await scriptCli(ws, 'claude', [[full], [{ text: '{"tasks": []}' }]]);
    expect((await night(ws, { target: plan })).output).toContain('the planner found no gap');
    expect(prompts.map((prompt) => prompt.includes('It adds prices up'))).toEqual([true, false]);
    expect(prompts[1]).toContain('apps/app/specs/cart.md');
  });
});

describe('a task that keeps failing', () => {
  const verify = [{ command: 'echo "took $$ ms, see /tmp/$$/out"; ! grep -s wrong apps/app/src/A.js' }];
  const wrong = (text = '') =>
    `echo wrong ${text} > apps/app/src/A.js; echo "- $RALPH_ATTEMPT" >> apps/app/learnings.md`;
  const strength = (ws) => ws.calls('A').map(({ env }) => env.STRONG ?? 'usual');
  const escalate = { env: { STRONG: 'strong' } };

  test('ends early when the same diff fails in the same way, and says why', async () => {
    const ws = project('A', { verify, attempts: 5 });
    ws.script({ A: [wrong(1), wrong(2), wrong(1)] });
    const { output } = await night(ws);
    expect(ws.calls().length).toBe(3);
    for (const text of [output, ws.read('apps/app/known-issues.md')])
      expect(text).toContain('The same diff has failed in the same way twice, so the task ends early.');
  });

  test('gives the stronger agent the work that the last review judges', async () => {
    const reviewer = scriptedReviewer({ A: says(finding('Not so.')) });
    const ws = project('A', { escalate, review: { agent: reviewer.agent, rounds: 3 } });
    ws.script({ A: wrong('$RALPH_ATTEMPT') });
    await night(ws);
    expect(strength(ws)).toEqual(['usual', 'usual', 'strong']);
  });

  test.each([
    ['its last attempt', 3, wrong('$RALPH_ATTEMPT'), ['usual', 'usual', 'strong']],
    ['one attempt before it ends early', 5, wrong(), ['usual', 'usual', 'strong']],
    ['never its only attempt', 1, wrong(), ['usual']],
  ])('gives the stronger agent %s', async (_, attempts, script, expected) => {
    const ws = project('A', { verify, attempts, escalate });
    ws.script({ A: script });
    const { ok, output } = await night(ws);
    expect([ok, strength(ws), output.includes('it is not used')]).toEqual([false, expected, attempts === 1]);
  });
});
