import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';

export interface Program {
  file: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Exit {
  /** Undefined when the program did not start, or a signal ended it. `stderr` then says which. */
  code: number | undefined;
  stdout: Buffer;
  stderr: string;
}

export const notFound = 'git is not installed, or its folder is gone.';

/** A session of its own keeps the terminal's signals away. Through execa, a short call would cost three times as much. */
export function start({ file, args, cwd, env }: Program): ChildProcessWithoutNullStreams {
  const child = spawn(file, args, { cwd, env, detached: process.platform !== 'win32', windowsHide: true });
  child.stdin?.on('error', () => {});
  return child;
}

export async function runOnce(program: Program, input: string | Buffer): Promise<Exit> {
  const child = start(program);
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
  child.stdin?.end(input);
  const { code, cause } = await ending(child);
  return { code, stdout: Buffer.concat(stdout), stderr: cause ?? Buffer.concat(stderr).toString().trim() };
}

export async function ending(child: ChildProcessWithoutNullStreams): Promise<{ code?: number; cause?: string }> {
  try {
    const [code, signal] = (await once(child, 'close')) as [number | null, string];
    return code === null ? { cause: signal } : { code };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { cause: code === 'ENOENT' ? notFound : message };
  }
}
