import { tmpdir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { notFound, runOnce } from './child.js';
import { launch } from './launcher.js';

const program = (file, args, cwd = tmpdir()) => ({ file, args, cwd, env: { PATH: process.env.PATH } });
const script = (text, ...args) => program('sh', ['-c', text, 'sh', ...args]);

describe.skipIf(process.platform === 'win32')('a launched program', () => {
  test.each([
    [
      'odd words',
      program('printf', ['[%s]', '', "it's", '"$HOME" `id` $(id)', 'a\nb\n', '\\', ') } #', '*', '支払い']),
    ],
    ['bytes that are no text', script(`printf '\\0\\377\\n\\n'`)],
    ['much output on both streams', script('seq 20000; seq 20000 >&2')],
    ['a failure', script('echo out; echo "100%s\n1 2" >&2; exit 128')],
    ['a wrong use', script('echo usage >&2; exit 129')],
    ['a wish for input', program('cat', [])],
    ['a missing file', program('no-such-program', [])],
    ['a missing folder', program('true', [], '/no/such/folder')],
  ])('with %s ends as one that is started directly', async (_, one) => {
    expect(await launch(one, {})).toEqual(await runOnce(one, ''));
  });

  test('that cannot start says why', async () => {
    const exit = await launch(program('true', ['x'.repeat(3_000_000)]), {});
    expect(exit).toMatchObject({ code: undefined, stderr: expect.stringContaining('too long') });
  });

  test('that a signal ends has no exit code', async () => {
    expect(await launch(script('kill -TERM $$'), {})).toMatchObject({ code: undefined, stderr: 'SIGTERM' });
  });

  test('gets its own variables and its own answer, whatever runs before or beside it', async () => {
    const say = async (variables) => (await launch(script('printf %s "$WORD"'), variables)).stdout.toString();
    const words = ["a'b", '$c', 'd\n'];
    expect(await Promise.all(words.map((WORD) => say({ WORD })))).toEqual(words);
    expect(await say({})).toBe('');
  });

  test('whose shell is killed has no exit code, and the next one runs', async () => {
    const { code, stderr } = await launch(script('kill -KILL $PPID'), {});
    expect([code, stderr === notFound]).toEqual([undefined, false]);
    expect((await launch(program('true', []), {})).code).toBe(0);
  });
});
