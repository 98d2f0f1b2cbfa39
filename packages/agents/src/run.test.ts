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
const firstLines = (stream, count) => `${stream.split('\n').slice(0, count).join('\n')}\n`;
const stayAlive = 'exec sleep 300';

/** Puts a program in the CLI's place that prints `stdout` and then runs the shell command `then`. */
function replaying(name, stdout, then = '') {
  const request = agentRequest({ name });
  put(request.cwd, 'stream', stdout);
  put(request.folder, `bin/${name}`, `#!/bin/sh\ncat stream\n${then}\n`, 0o755);
  request.env.PATH = join(request.folder, 'bin') + delimiter + request.env.PATH;
  return request;
}

describe.each(['claude', 'codex'])('the stream of %s', (name) => {
  const work = recorded(name, 'work');
  const done = {
    ending: { kind: 'finished' },
    toolCalls: 2,
    costUsd: name === 'claude' ? 0.015 : undefined,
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
    ['rate-limit', 'unavailable', /429/],
    ['usage-limit', 'unavailable', /hit your/],
    ['overloaded', 'unavailable', /Overloaded|capacity/],
    ['server', 'unavailable', /500|high demand/],
    ['no-connection', 'unavailable', /Connection/],
    ['bad-key', 'unusable', /Log in/],
    ['no-credit', 'unusable', /Add credit/],
    ['unknown-model', 'unusable', /agent\.model/],
    ['context', 'cut-off', /context was full/],
  ])('after %s is %s, even on exit code 0', async (scene, kind, words) => {
    const { ending, finalText } = await runAgent(replaying(name, recorded(name, scene)));
    expect(ending.kind).toBe(kind);
    expect(ending.message ?? ending.why).toMatch(words);
    expect(finalText).toBe('');
  });

  test('tells when a usage limit resets', async () => {
    const { ending } = await runAgent(replaying(name, recorded(name, 'usage-limit')));
    expect(ending.resetsAt).toBeGreaterThan(Date.parse('2020-01-01'));
  });

  test('is read through CRLF, warnings, null, unknown events and a last line that is cut off', async () => {
    const noise = 'Warning: old\nnull\n7\n[null]\n{"type":"new"}\n{"type":"assistant"}\n{"type":"item.started"}\n';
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
    const { ending } = await runAgent(replaying(name, firstLines(work, 4), 'echo rate limit >&2; exit 1'));
    expect(ending).toEqual({ kind: 'cut-off', why: 'The agent exited with code 1.' });
  });

  test('is cut off when it goes silent after a tool has printed a limit', async () => {
    const request = replaying(name, firstLines(work, name === 'claude' ? 5 : 6), stayAlive);
    request.limits.idleSeconds = 0.5;
    expect((await runAgent(request)).ending.kind).toBe('cut-off');
  });

  test('is unavailable when it dies while it waits to try again', async () => {
    const request = replaying(name, firstLines(recorded(name, 'server'), name === 'claude' ? 2 : 3), 'exit 143');
    expect((await runAgent(request)).ending.kind).toBe('unavailable');
  });

  test('goes on after one refused login, which a renewed token mends', async () => {
    const refusal = firstLines(recorded(name, 'bad-key'), name === 'claude' ? 2 : 3);
    expect(await runAgent(replaying(name, refusal + work))).toMatchObject(done);
  });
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

test('only claude can vouch that it called no tool', async () => {
  const claude = await runAgent(replaying('claude', '{"type":"result","is_error":false}'));
  const codex = await runAgent(replaying('codex', '{"type":"turn.completed"}'));
  expect([claude.toolCalls, codex.toolCalls]).toEqual([0, undefined]);
});

test("a secret in a provider's error is masked", async () => {
  const request = replaying('codex', '{"type":"turn.failed","error":{"message":"Incorrect API key: sk-123456"}}');
  const { ending } = await runAgent({ ...request, supervisor: new Supervisor(createMask({ KEY: 'sk-123456' })) });
  expect(ending.message).toContain('Incorrect API key: ***');
});
