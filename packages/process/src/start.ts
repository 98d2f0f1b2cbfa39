import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import spawn from 'cross-spawn';

export interface Command {
  file: string;
  args: string[];
  shell?: boolean;
}

export type Started = { child: ChildProcessWithoutNullStreams; pid: number } | { refusal: Promise<string> };

/** Returns at once, so that the caller listens before the process can end. */
export function start({ file, args, shell }: Command, cwd: string, env: NodeJS.ProcessEnv): Started {
  if ([file, ...args].some((word) => word.includes('\0')))
    return { refusal: Promise.resolve('The command holds a NUL character.') };
  const explain = (error: unknown): string =>
    existsSync(cwd) ? (error as Error).message : `Its folder ${cwd} does not exist.`;
  try {
    // A session of its own keeps Ctrl-C and the terminal away. On Windows it would open a console instead.
    const child = spawn(file, args, { cwd, env, shell, detached: process.platform !== 'win32', windowsHide: true });
    if (child.pid === undefined) return { refusal: once(child, 'error').then(([error]) => explain(error)) };
    // On Windows a missing program is found out late, and reported in place of the exit.
    child.on('error', () => child.emit('exit', 127));
    return { child: child as ChildProcessWithoutNullStreams, pid: child.pid };
  } catch (error) {
    return { refusal: Promise.resolve(explain(error)) };
  }
}
