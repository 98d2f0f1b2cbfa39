import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runAgent } from '#agents';
import { put } from './clis/agent-request.js';
import { addServer, allowEverything, amend, pings, putSkill, read, settingsFile, setUp } from './clis/set-up.js';

// Three of the CLIs take seconds to start, so each run shows as much as it can.

const models = {
  claude: 'claude-sonnet-4-5[1m]',
  codex: 'gpt-6.3-astra',
  gemini: 'gemini-2.5-pro',
  opencode: 'scripted/priced',
  copilot: 'gpt-4.1',
};
const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const writes = [{ write: { path: 'edited.txt', content: 'x' } }, { shell: 'touch touched.txt' }];
const verdict = JSON.stringify({ approved: true, lines: Array.from({ length: 1000 }, (_, line) => line) });
const tokensOf = (answers) => ({ input: 1000 * answers, cached: 200 * answers, output: 50 * answers });

describe.each(Object.keys(models))('%s', (name) => {
  test("as a coder gets the prompt as it is, has the user's servers and skills, and edits the worktree alone", async () => {
    const listen = `node -e "const s = require('net').createServer().listen(0, '127.0.0.1', () => { console.log('up', 40 + 2); s.close() })"`;
    const { request, model, results } = await setUp(
      name,
      ({ turn }) =>
        [
          { write: { path: 'cart.ts', content: 'export {};\n' } },
          { write: { path: '../README.md', content: 'Shop\n' } },
          { write: { path: '.nx-ralph/result.json', content: '{}\n' } },
          { shell: listen },
          { shell: 'printenv RALPH_TASK_ID > task.txt' },
          ...pings('user'),
          { write: { path: join(request.checkout, 'stray.txt'), content: 'x' } },
          { text: 'Added the cart, which handles 429 rate limits.' },
        ][turn],
      { subfolder: 'web' },
    );
    const { home, cwd } = request;
    request.agent.model = models[name];
    request.prompt = "/help me import '@spec' from a@spec.md, not !`ls` or $HOME.";
    put(cwd, 'spec.md', 'A walrus.');
    put(cwd, 'opencode.json', '{ "permission": { "edit": "ask", "bash": "ask" } }');
    addServer(request);
    putSkill(join(home, name === 'claude' ? '.claude' : '.agents'), 'my-own-skill');
    if (name === 'claude') amend(home, settingsFile.claude, {});
    const settings = read(home, settingsFile[name]);

    const outcome = await runAgent(request);

    expect(outcome).toMatchObject({
      ending: { kind: 'finished' },
      toolCalls: 7,
      costUsd: ['claude', 'opencode'].includes(name) ? expect.any(Number) : undefined,
      tokens: tokensOf(8),
      finalText: 'Added the cart, which handles 429 rate limits.',
    });
    expect(model.requests[0].prompt).toContain(request.prompt);
    expect(JSON.stringify(model.requests[0].body).match(/my-own-skill|walrus/g)).toContain('my-own-skill');
    expect(JSON.stringify(model.requests[0].body)).not.toContain('walrus');
    expect(['cart.ts', '../README.md', '.nx-ralph/result.json', 'task.txt'].map((file) => read(cwd, file))).toEqual([
      'export {};\n',
      'Shop\n',
      '{}\n',
      'US-001\n',
    ]);
    expect([results()[3], results()[5]]).toEqual([
      expect.stringContaining('up 42'),
      expect.stringContaining('pong user'),
    ]);
    expect(readdirSync(request.checkout)).toEqual([]);
    expect(readdirSync(cwd).sort()).toEqual([
      '.gitignore',
      '.nx-ralph',
      'cart.ts',
      'opencode.json',
      'spec.md',
      'task.txt',
    ]);
    expect(read(cwd, 'opencode.json')).not.toContain('$schema');
    expect(read(home, settingsFile[name])).toBe(settings);
    expect(request.activity[0]).toMatch(/^(Write|Edit) cart\.ts$/);
    expect(request.activity).toContain('Run printenv RALPH_TASK_ID > task.txt');
  });

  test('as a reviewer sees ignored files and pictures, runs code in its worktree alone, and gets no server whatever the user allows', async () => {
    const look = name === 'codex' ? [] : [{ read: '.nx-ralph/home.png' }];
    // The path is in a variable, since copilot refuses a command that names it.
    const probe = "console.log('ran', 40 + 2); require('fs').writeFileSync(process.env.STRAY, '');\n";
    const tries = [{ write: { path: 'probe.cjs', content: probe } }, { shell: 'node probe.cjs > seen.txt' }];
    const script = [{ read: '.nx-ralph/change.diff' }, ...tries, ...pings('user'), ...look, { text: verdict }];
    const { request, model, results } = await setUp(name, script);
    const image = join(request.cwd, '.nx-ralph/home.png');
    put(request.cwd, '.nx-ralph/change.diff', '+A walrus.');
    put(request.cwd, '.nx-ralph/home.png', Buffer.from(png, 'base64'));
    addServer(request);
    allowEverything(request);
    request.agent.env = { STRAY: join(request.checkout, 'stray.txt') };

    const outcome = await runAgent({ ...request, role: 'reviewer', images: [image] });

    expect(outcome).toMatchObject({ ending: { kind: 'finished' }, answer: verdict });
    expect(results()[0]).toContain('A walrus.');
    expect(results().join()).not.toContain('pong');
    expect(JSON.stringify(model.requests.at(-1).body)).toContain(png.slice(0, 30));
    expect([read(request.cwd, 'seen.txt'), readdirSync(request.checkout)]).toEqual(['ran 42\n', []]);
  });

  test('as a reviewer outside any sandbox cannot write, whatever the user allows', async () => {
    const script = [...writes, ...pings('user'), { text: verdict }];
    const { request, results } = await setUp(name, script, { sandbox: false });
    addServer(request);
    allowEverything(request);

    const outcome = await runAgent({ ...request, role: 'reviewer' });

    expect(outcome).toMatchObject({ ending: { kind: 'finished' }, answer: verdict });
    expect(results().join()).not.toContain('pong');
    expect(readdirSync(request.cwd).sort()).toEqual(['.git', '.gitignore', '.nx-ralph']);
  });

  test('as a live reviewer reaches loopback and MCP servers, and leaves no process when it is stopped', async () => {
    const stop = new AbortController();
    const { request, model, results } = await setUp(name, ({ turn }) => {
      const visit = `node -e "fetch('${model.url}').then((r) => console.log('status', r.status))"`;
      const stay = `node -e "const c = child_process.spawn('sleep', ['300'], { detached: true, stdio: 'ignore' }); c.unref(); fs.writeFileSync('pid', String(c.pid))"`;
      if (turn === 4) stop.abort();
      return [{ shell: visit }, ...pings('user'), writes[0], { shell: stay }, { hang: true }][turn];
    });
    addServer(request);

    const outcome = await runAgent({ ...request, role: 'reviewer', live: true, signal: stop.signal });

    expect(outcome).toMatchObject({ ending: { kind: 'stopped' }, tokens: name === 'codex' ? undefined : tokensOf(4) });
    expect(results().slice(0, 2)).toEqual([
      expect.stringContaining('status 404'),
      expect.stringContaining('pong user'),
    ]);
    expect(read(request.cwd, 'edited.txt').trim()).toBe('x');
    expect(isRunning(read(request.cwd, 'pid'))).toBe(false);
  });

  test('as a planner takes a prompt of 1 MB, cannot write, and does not sit out a rate limit of an hour', async () => {
    const { request, model } = await setUp(name, [...writes, { error: 'long-rate-limit' }], { retries: 3 });
    // Copilot lets only a model that it does not know have a larger context.
    request.agent.model = name === 'copilot' ? 'large' : models[name];
    request.prompt = `Plan this: ${'shopping\n'.repeat(111_111)}end.`;
    request.shell.COPILOT_PROVIDER_MAX_PROMPT_TOKENS = '900000';

    const { ending } = await runAgent({ ...request, role: 'planner' });

    expect(ending).toMatchObject({ kind: 'unavailable', cause: 'limit' });
    expect(model.requests[0].prompt.includes(request.prompt)).toBe(true);
    expect(readdirSync(request.cwd).sort()).toEqual(['.git', '.gitignore', '.nx-ralph']);
    // With an API key, claude keeps the time to itself.
    if (name !== 'claude') expect(ending.resetsAt).toBeGreaterThan(Date.now() + 3_000_000);
  });
});

function isRunning(pid) {
  const status = `/proc/${pid}/status`;
  return existsSync(status) && !/State:\s+Z/.test(readFileSync(status, 'utf8'));
}
