import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createMask, Supervisor } from '#process';
import { agentRequest, put } from '../../../test/clis/agent-request.js';
import { runAgent } from './index.js';
import { clis } from './list.js';

const recorded = (name, scene) =>
  readFileSync(join(import.meta.dirname, `clis/recorded/${name}-${scene}.jsonl`), 'utf8');
/** The stream as far as the first line that matches. */
const upTo = (stream, words) => stream.slice(0, stream.indexOf('\n', stream.match(words).index) + 1);
const retry = /api_retry|Reconnecting|"type":"retry"|turn_retry/;
const stayAlive = 'exec sleep 300';

/** Puts a program in the CLI's place that prints `stdout` and then runs the shell command `then`. */
function replaying(name, stdout, then = '') {
  const request = agentRequest({ name });
  put(request.cwd, 'stream', stdout);
  put(request.folder, `bin/${name}`, `#!/bin/sh\ncat stream\n${then}\n`, 0o755);
  request.env.PATH = join(request.folder, 'bin') + delimiter + request.env.PATH;
  return request;
}

describe.each(['claude', 'codex', 'gemini', 'opencode', 'copilot'])('the stream of %s', (name) => {
  const work = recorded(name, 'work');
  const done = {
    ending: { kind: 'finished' },
    toolCalls: 2,
    costUsd: ['claude', 'opencode'].includes(name) ? expect.closeTo(0.015, 3) : undefined,
    // Copilot has them in a file.
    tokens: name === 'copilot' ? undefined : { input: 3000, cached: 600, output: 150 },
    finalText: 'The cart now survives a 401 and a usage limit.',
  };

  test('is finished when only the model and its tools speak of limits, even on exit code 1', async () => {
    const request = replaying(name, work, 'echo 429 Too Many Requests >&2; exit 1');
    expect(await runAgent(request)).toMatchObject(done);
    expect(request.activity).toEqual([
      expect.stringMatching(/^(Write|Edit) .*src\/cart\.ts$/),
      'Run echo API Error: 429 rate limit reached',
      done.finalText,
    ]);
  });

  test.each([
    ['rate-limit', { kind: 'unavailable', cause: 'limit' }, /429|Rate limit|quota/],
    ['usage-limit', { kind: 'unavailable', cause: 'limit' }, /hit your|usage limit|daily quota/],
    ['overloaded', { kind: 'unavailable', cause: 'outage' }, /overloaded|capacity/i],
    ['server', { kind: 'unavailable', cause: 'outage' }, /500|high demand|an (internal )?error/i],
    ['no-connection', { kind: 'unavailable', cause: 'outage' }, /connect|fetch failed/i],
    ['bad-key', { kind: 'unusable' }, /Log in/],
    ['no-credit', { kind: 'unusable' }, /Add credit/],
    ['unknown-model', { kind: 'unusable' }, /a model that the account can use/],
    ['context', { kind: 'cut-off', contextFull: true }, /context was full/],
  ])('after %s is %j, even on exit code 0', async (scene, expected, words) => {
    const stream = recorded(name, scene);
    const isRecovered = name === 'opencode' && scene === 'context';
    const { ending, finalText } = await runAgent(replaying(name, isRecovered ? upTo(stream, /Overflow/) : stream));
    expect(ending).toMatchObject(expected);
    expect(ending.message ?? ending.why).toMatch(words);
    expect(finalText).toBe('');
  });

  // Google does not say when a daily quota resets.
  test.skipIf(name === 'gemini')('tells when a usage limit resets', async () => {
    const { ending } = await runAgent(replaying(name, recorded(name, 'usage-limit')));
    expect(ending.resetsAt).toBeGreaterThan(Date.parse('2020-01-01'));
  });

  test('is read through CRLF, warnings, null, unknown events and a last line that is cut off', async () => {
    const noise =
      'Warning: old\nnull\n7\n[null]\n{"type":"new"}\n{"type":"assistant"}\n{"type":"item.started"}\n{"type":"text"}\n';
    const stream = `${noise}${work}{"type":"res`.replaceAll('\n', '\r\n');
    expect(await runAgent(replaying(name, stream))).toMatchObject(done);
  });

  test('is read when it comes as one array', async () => {
    expect(await runAgent(replaying(name, `[${work.trim().replaceAll('\n', ',')}]`))).toMatchObject(done);
  });

  test('is read whatever any one of its fields holds', () => {
    const lines = ['work', 'usage-limit', 'bad-key'].flatMap((scene) => recorded(name, scene).trim().split('\n'));
    fc.assert(
      fc.property(fc.constantFrom(...lines), fc.nat(30), fc.jsonValue(), (line, position, other) => {
        let count = 0;
        const changed = JSON.stringify(JSON.parse(line, (_, value) => (count++ === position ? other : value)));
        expect(clis[name].createParser()(changed)).toBeInstanceOf(Array);
      }),
      { numRuns: 1000 },
    );
  });

  test('is cut off when the CLI dies midway, whatever stderr says', async () => {
    const { ending } = await runAgent(replaying(name, upTo(work, /echo API/), 'echo rate limit >&2; exit 1'));
    expect(ending).toEqual({ kind: 'cut-off', why: 'The agent exited with code 1.' });
  });

  test('is cut off when it goes silent after a tool has printed a limit', async () => {
    const request = replaying(name, upTo(work, /("|\\n)API Error: 429|"step_finish"/), stayAlive);
    request.limits.idleSeconds = 0.5;
    expect((await runAgent(request)).ending.kind).toBe('cut-off');
  });

  // Gemini tells of its retries on stderr.
  test.skipIf(name === 'gemini')('is unavailable when it dies while it waits to try again', async () => {
    const request = replaying(name, upTo(recorded(name, 'server'), retry), 'exit 143');
    expect((await runAgent(request)).ending.kind).toBe('unavailable');
  });

  test.skipIf(['gemini', 'opencode'].includes(name))(
    'goes on after one refused login, which a renewed token mends',
    async () => {
      const refusal = upTo(recorded(name, 'bad-key'), retry);
      expect(await runAgent(replaying(name, refusal + work))).toMatchObject(done);
    },
  );
});

test('an agent that stays alive after its final event is ended, and has finished', async () => {
  const request = replaying('claude', recorded('claude', 'work'), stayAlive);
  request.limits = { attemptSeconds: 9999, idleSeconds: 9999 };
  expect((await runAgent({ ...request, signal: AbortSignal.timeout(120_000) })).ending).toEqual({ kind: 'finished' });
});

test.each([
  ["You've hit your spend limit", 'unavailable'],
  ['Session limit reached', 'unavailable'],
  ['The service is at capacity', 'unavailable'],
  ['Not logged in. Please run /login', 'unusable'],
  ['Cannot be launched inside another session', 'unusable'],
])('a CLI that dies at its start with "%s" on stderr is %s', async (stderr, kind) => {
  const { ending } = await runAgent(replaying('claude', '', `echo "${stderr}" >&2; exit 1`));
  expect(ending).toMatchObject({ kind, message: expect.stringContaining(stderr) });
});

test('an error that names no trouble with the provider spends the attempt', async () => {
  const result = { type: 'result', subtype: 'error_max_turns', is_error: true, terminal_reason: 'max_turns' };
  const { ending } = await runAgent(replaying('claude', JSON.stringify({ ...result, errors: ['Turn limit reached'] })));
  expect(ending).toEqual({ kind: 'cut-off', why: 'claude failed: Turn limit reached' });
});

test('codex cannot vouch that it called no tool', async () => {
  const claude = await runAgent(replaying('claude', '{"type":"result","is_error":false}'));
  const codex = await runAgent(replaying('codex', '{"type":"turn.completed"}'));
  expect([claude.toolCalls, codex.toolCalls]).toEqual([0, undefined]);
});

test("a secret in a provider's error is masked", async () => {
  const request = replaying('codex', '{"type":"turn.failed","error":{"message":"Incorrect API key: sk-123456"}}');
  const { ending } = await runAgent({ ...request, supervisor: new Supervisor(createMask({ KEY: 'sk-123456' })) });
  expect(ending.message).toContain('Incorrect API key: ***');
});

test.each([
  ['claude', { budgetTokens: 1500 }],
  ['opencode', { budgetTokens: 1000 }],
  ['opencode', { budgetUsd: 0.004 }],
])('%s is ended at its next tool call once it has passed %j', async (name, budget) => {
  const request = replaying(name, upTo(recorded(name, 'work'), /echo API/), stayAlive);
  const { ending, tokens } = await runAgent({ ...request, ...budget });
  expect(ending).toEqual({ kind: 'out-of-budget' });
  expect(tokens.input).toBeGreaterThanOrEqual(1000);
});

test('opencode has finished when it gets past a full context, although it exits with 1', async () => {
  const request = replaying('opencode', recorded('opencode', 'context'), 'exit 1');
  expect(await runAgent(request)).toMatchObject({ ending: { kind: 'finished' }, finalText: 'Done.' });
});

test("opencode's own events are read where its plugins are off, and a cost of 0 is unknown", async () => {
  const own = recorded('opencode', 'work').replace(/.*"ralph":true.*\n/g, '');
  expect(await runAgent(replaying('opencode', own.replace(/"cost":[\d.]+/g, '"cost":0')))).toMatchObject({
    ending: { kind: 'finished' },
    toolCalls: 2,
    costUsd: undefined,
    tokens: { input: 3000, cached: 600, output: 150 },
  });
});

test('copilot is cut off by an abort, although it reports exit code 0', async () => {
  const { ending } = await runAgent(replaying('copilot', '{"type":"abort"}\n{"type":"result","exitCode":0}'));
  expect(ending).toEqual({ kind: 'cut-off', why: 'The agent was interrupted.' });
});

test.each([
  [147, 'unusable'],
  [246, 'unavailable'],
  [144, 'cut-off'],
])("gemini's exit code %i after an error in unknown words means %s", async (code, kind) => {
  const result = { type: 'result', status: 'error', error: { message: '[API Error: No.]' } };
  expect((await runAgent(replaying('gemini', JSON.stringify(result), `exit ${code}`))).ending.kind).toBe(kind);
});

test('gemini is cut off when it stops a loop, which it calls a success', async () => {
  const stream = '{"type":"error","message":"Loop detected, stopping execution"}\n{"type":"result","status":"success"}';
  expect((await runAgent(replaying('gemini', stream))).ending.kind).toBe('cut-off');
});
