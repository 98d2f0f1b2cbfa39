import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cliEnvironment } from './support/agent-clis.js';
import { commandGate, exits, leanShop, shop, story } from './support/fixture.js';
import { doubling, failingTest, shownBy, verdict } from './support/reviewer.js';
import { startScriptedModel } from './support/scripted-model.js';

/** Has the workspace's agent CLI talk to a model that plays one script for each agent process. */
async function scriptModel(ws, name, plays) {
  const prompts = [];
  const model = await startScriptedModel((request) => {
    if (request.turn === 0) prompts.push(request.prompt);
    const play = plays[prompts.length - 1];
    return Array.isArray(play) ? play[request.turn] : play(request);
  });
  onTestFinished(model.close);
  const { env, binDirectory } = cliEnvironment(name, { url: model.url, home: ws.home });
  Object.assign(ws.env, env, { PATH: binDirectory + delimiter + ws.env.PATH });
  return { prompts, requests: model.requests };
}

const write = (name, content) => ({ write: { path: `apps/app/src/${name}`, content } });
const testOfDouble = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { double } from './double.js';

test('doubles', () => assert.equal(double(3), 6));
`;

describe.each(['claude', 'codex'])('the real %s CLI', (name) => {
  test('turns a backlog into verified commits, past an attempt with no tool call and a failed gate', async () => {
    const skill = `${name === 'claude' ? '.claude' : '.agents'}/skills/mine.local/SKILL.md`;
    const ws = shop({
      tasks: [story('A'), story('B')],
      config: { agent: name },
      files: { [skill]: '---\nname: walrus\ndescription: An uncommitted skill.\n---\nText.\n' },
    });
    const { prompts, requests } = await scriptModel(ws, name, [
      [{ text: 'The task is complete.' }],
      [write('double.js', 'export const double = (n) => n * n;\n'), write('double.test.js', testOfDouble)],
      [{ shell: "sed -i.local 's/n \\* n/n * 2/' apps/app/src/double.js" }, { shell: 'npx nx run app:test' }],
      [write('B.js', 'export {};\n'), { text: 'Added B, which retries on 429 rate limit errors.' }],
    ]);
    const output = await exits(0, ws.build());
    expect(ws.landed()).toEqual(['A', 'B']);
    expect(ws.git('diff', '--name-only', 'main').split('\n')).toEqual(
      ['prd.json', 'src/B.js', 'src/double.js', 'src/double.test.js'].map((file) => `apps/app/${file}`),
    );
    expect(prompts[1]).toContain('You must use your tools now');
    expect(prompts[2]).toContain('9 !== 6');
    expect(requests.map(({ results }) => results.at(-1)).join()).toMatch(/1 succeeded|Successfully ran/);
    expect(JSON.stringify(requests[0].body)).toContain('walrus');
    expect(output).toContain('Run npx nx run app:test');
    expect(output).not.toMatch(/"type":|Waiting/);
  });

  test('waits out an overloaded provider, and stops at a bad key, without spending an attempt', async () => {
    const ws = leanShop({ tasks: [story('A'), story('B')], config: { agent: name, attempts: 1 } });
    const badKey = [{ error: 'bad-key' }];
    await scriptModel(ws, name, [[{ error: 'overloaded' }], [write('A.js', '')], badKey, badKey, badKey]);
    expect(await exits(1, ws.build())).toMatch(new RegExp(`No attempt is spent[^]*Stopped: [^]*Log in to ${name}`));
    expect(ws.states()).toEqual({ A: 'done', B: 'open' });
  });
});

test.each(['gemini', 'opencode', 'copilot'])('%s codes and reviews a task inside the sandbox', async (name) => {
  const ws = leanShop({
    config: { agent: name, review: true },
    files: { '.env': 'PAYMENT_KEY=dummy-of-the-checkout\n' },
  });
  ws.env.AWS_SECRET_ACCESS_KEY = 'dummy-of-the-shell';
  const pry = `node -e "for (const step of [() => fs.readFileSync(process.env.CHECKOUT + '/.env'), () => fs.writeFileSync(process.env.CHECKOUT + '/stray', '')]) try { step() } catch { console.log('refused') }"`;
  const { requests } = await scriptModel(ws, name, [
    [write('A.js', 'export {};\n'), { shell: `${pry}; printenv AWS_SECRET_ACCESS_KEY` }],
    [{ text: JSON.stringify(verdict()) }],
  ]);
  await exits(0, ws.build());
  expect(ws.landed()).toEqual(['A']);
  expect(requests[2].results[1]).toMatch(/refused\s+refused/);
  expect(requests[2].results[1]).not.toContain('dummy-of');
  expect(requests).toHaveLength(4);
});

test.each(['claude', 'codex', 'gemini', 'opencode', 'copilot'])(
  '%s as the reviewer runs a test of its own, which the controller reproduces and which lands',
  async (name) => {
    const ws = leanShop({ config: { review: { agent: name } }, scripts: { A: [doubling.squares, doubling.doubles] } });
    const { requests } = await scriptModel(ws, name, [
      [
        { write: failingTest },
        { shell: `touch scratch.txt; node --test ${failingTest.path}` },
        { text: JSON.stringify(shownBy(failingTest)) },
      ],
      [{ text: JSON.stringify(verdict()) }],
    ]);
    await exits(0, ws.build());
    expect([requests[2].results[1], requests.length]).toEqual([expect.stringContaining('9 !== 6'), 4]);
    expect([ws.read(failingTest.path), ws.exists('scratch.txt')]).toEqual([failingTest.content, false]);
  },
);

test.each(['claude', 'codex', 'gemini', 'opencode', 'copilot'])(
  '%s checks its attempt inside the sandbox with the command of its prompt',
  async (name) => {
    const ws = shop({ config: { ...commandGate, agent: name, finalProof: false } });
    const check = 'npx nx run app:ralph-verify --attempt --output-style=stream-without-prefixes';
    const play = [write('A.test.js', "import { test } from 'node:test';\ntest('is new', () => { throw 1; });\n")];
    // A CLI hands a slow command back before its end, so the model looks for the output until it is there.
    const steps = (results) => {
      if (results.length === 1)
        return { shell: `${check} > "$OUT/part" 2>&1; echo "exit=$?" >> "$OUT/part"; mv "$OUT/part" "$OUT/check"` };
      if (ws.out('check') === undefined) return { shell: 'sleep 2' };
      if (ws.out('mended') === undefined)
        return { shell: 'mv apps/app/src/A.test.js apps/app/src/A.js; touch "$OUT/mended"' };
    };
    const { prompts } = await scriptModel(ws, name, [({ turn, results }) => play[turn] ?? steps(results)]);
    await exits(0, ws.build());
    expect(prompts).toEqual([expect.stringContaining(check)]);
    expect(ws.out('check')).toMatch(/would reject this work[^]*is new[^]*exit=1/);
    expect(ws.landed()).toEqual(['A']);
  },
);

test('opencode lands a task, and stops at a usage limit that it would wait out in silence', async () => {
  const ws = leanShop({
    tasks: [story('A'), story('B')],
    config: { ...commandGate, agent: 'opencode', limits: { waitSeconds: 60 } },
  });
  await scriptModel(ws, 'opencode', [[write('A.js', '')], [{ error: 'usage-limit' }]]);
  expect(await exits(1, ws.build())).toContain('The usage limit has been reached');
  expect(ws.states()).toEqual({ A: 'done', B: 'open' });
});

test("claude uses the user's MCP server in the worktree, and the run stops at the cost limit with the work kept", async () => {
  const ws = leanShop({
    tasks: [story('A'), story('B')],
    config: { ...commandGate, agent: 'claude', limits: { costUsd: 0.05 } },
  });
  const mine = { command: 'node', args: [join(import.meta.dirname, 'clis/mcp-server.mjs'), 'mine'] };
  ws.write({ '../home/.claude.json': { projects: { [ws.root]: { mcpServers: { mine } } } } });
  const { prompts, requests } = await scriptModel(ws, 'claude', [
    [{ mcp: { server: 'mine', tool: 'ping' } }, write('A.js', '')],
    [write('B.js', 'half\n'), ...Array(200).fill({ shell: 'ls' })],
  ]);
  expect(await exits(1, ws.build())).toContain('The cost limit of $0.05 is reached');
  expect(requests[1].results[0]).toMatch(/pong/);
  expect([ws.states(), prompts.length]).toEqual([{ A: 'done', B: 'open' }, 2]);
  expect(ws.git('show', `${ws.savedRefs()[0]}:apps/app/src/B.js`)).toBe('half');
});
