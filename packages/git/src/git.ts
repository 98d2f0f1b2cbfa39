import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { errorCode, RalphError } from '#config';

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

// Set when Nx is started from a git hook or alias. They would point every command at the user's own index.
const locationVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|\w+_PATHSPECS)$/;

export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !locationVariables.test(name)));
}

const ownSettings = [
  `core.hooksPath=${devNull}`,
  'core.quotePath=false',
  'core.safecrlf=false',
  'submodule.recurse=false',
  'gc.auto=0',
  'maintenance.auto=false',
];

/** Runs git in one place, without hooks, prompts or the terminal's signals. */
export class Git {
  readonly #env: NodeJS.ProcessEnv;

  constructor(
    readonly cwd: string,
    private readonly settings: string[] = [],
    private readonly variables: Record<string, string> = {},
  ) {
    this.#env = {
      ...withoutGitLocation(process.env),
      GIT_TERMINAL_PROMPT: '0',
      GIT_OPTIONAL_LOCKS: '0',
      LC_ALL: 'C',
      ...variables,
    };
  }

  withIndex(file: string): Git {
    return new Git(this.cwd, [...this.settings, 'core.splitIndex=false'], { ...this.variables, GIT_INDEX_FILE: file });
  }

  async try(
    args: string[],
    { input = '', env }: GitOptions = {},
  ): Promise<{ ok: boolean; stdout: Buffer; stderr: string }> {
    const settings = [...ownSettings, ...this.settings].flatMap((setting) => ['-c', setting]);
    // A task takes dozens of these short calls, and each would cost three times as much through execa.
    const child = spawn('git', [...settings, ...args], {
      cwd: this.cwd,
      env: { ...this.#env, ...env },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    // A failure without an exit code is no answer, and must not be read as "no".
    const unfinished = (cause: string | null): RalphError =>
      new RalphError(`git ${args[0]} did not finish in ${this.cwd}: ${cause}`);
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.stdin?.on('error', () => {}).end(input);
    const [code, signal] = (await once(child, 'close').catch((error: Error) => {
      throw unfinished(errorCode(error) === 'ENOENT' ? 'git is not installed, or its folder is gone.' : error.message);
    })) as [number | null, string | null];
    if (code === null) throw unfinished(signal);
    return { ok: code === 0, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() };
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const { ok, stdout, stderr } = await this.try(args, options);
    if (!ok) throw new RalphError(`git ${args[0]} failed in ${this.cwd}:\n${stderr}`);
    return stdout;
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** Undefined when git answers with an exit code other than 0. */
  async ask(args: string[], options?: GitOptions): Promise<string | undefined> {
    const { ok, stdout } = await this.try(args, options);
    return ok ? stdout.toString().replace(/\n$/, '') : undefined;
  }

  /** For commands with `-z`. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').filter(Boolean);
  }
}

export function nulSeparated(items: string[]): string {
  return items.map((item) => `${item}\0`).join('');
}
