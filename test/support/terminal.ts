import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const keys = { enter: '\r', down: '\u001b[B', interrupt: '\u0003' };

const relay = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

/** Runs Nx in a pseudo-terminal, for a test to read and type in. */
export function inTerminal(ws, args, env = {}) {
  const command = ['sh', '-c', 'stty rows 60 cols 140; exec "$@"', 'sh', join(ws.root, 'node_modules/.bin/nx')];
  const options = { ...ws.options({ TERM: 'xterm', ...env }), stdin: 'pipe' as const, reject: false };
  const child = execa('python3', ['-c', relay, ...command, ...args], options);
  onTestFinished(() => void child.kill());
  let [raw, read, hasEnded] = ['', 0, false];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    raw += text;
    // Nx's TUI asks where the cursor is and what the terminal can do, and waits for the answers.
    if (text.includes('\u001b[6n')) child.stdin.write('\u001b[1;1R');
    if (text.includes('\u001b[c')) child.stdin.write('\u001b[?62c');
  });
  const screen = () => stripVTControlCharacters(raw);
  const ended = child.then(({ exitCode }) => ((hasEnded = true), { exitCode, output: screen(), raw }));
  return {
    ended,
    /** Waits for a text that comes after the last one, and types. */
    async on(text, typed) {
      const deadline = Date.now() + 120_000;
      while (!screen().includes(text, read)) {
        if (hasEnded || Date.now() > deadline) throw new Error(`The terminal never showed "${text}":\n${screen()}`);
        await sleep(10);
      }
      read = screen().indexOf(text, read) + text.length;
      child.stdin.write(typed);
    },
  };
}
