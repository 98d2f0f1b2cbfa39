import { devNull } from 'node:os';
import { RalphError } from '#config';
import { type Exit, type Program, runOnce } from './child.js';
import { launch } from './launcher.js';
import { Standby } from './standby.js';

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
  readonly #standby = new Map<string, Standby>();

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
    };
  }

  withIndex(file: string): Git {
    return new Git(this.cwd, [...this.settings, 'core.splitIndex=false'], { ...this.variables, GIT_INDEX_FILE: file });
  }

  async try(args: string[], { input = '', env }: GitOptions = {}): Promise<Exit & { ok: boolean }> {
    const variables = { ...this.variables, ...env };
    const exit = await (input.length > 0
      ? runOnce(this.#program(args, variables), input)
      : launch(this.#program(args), variables));
    return { ...exit, ok: this.#succeeded(args, exit) };
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    return this.#output(args, await this.try(args, options));
  }

  /** For the commands that take requests on their input. An answer ends in `last`, which is left out. */
  async converse(args: string[], request: string | Buffer, last: string): Promise<Buffer> {
    const key = args.join(' ');
    const standby = this.#standby.get(key) ?? new Standby(this.#program(args, { ...this.variables, GIT_FLUSH: '1' }));
    this.#standby.set(key, standby);
    return this.#output(args, await standby.ask(request, last));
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

  #program(args: string[], variables?: Record<string, string>): Program {
    const settings = [...ownSettings, ...this.settings].flatMap((setting) => ['-c', setting]);
    const env = variables ? { ...this.#env, ...variables } : this.#env;
    return { file: 'git', args: [...settings, ...args], cwd: this.cwd, env };
  }

  #succeeded([command]: string[], { code, stderr }: Exit): boolean {
    // A failure without an exit code is no answer, and must not be read as "no".
    if (code === undefined) throw new RalphError(`git ${command} did not finish in ${this.cwd}: ${stderr}`);
    return code === 0;
  }

  #output(args: string[], exit: Exit): Buffer {
    if (!this.#succeeded(args, exit)) throw new RalphError(`git ${args[0]} failed in ${this.cwd}:\n${exit.stderr}`);
    return exit.stdout;
  }
}

export function nulSeparated(items: string[]): string {
  return items.map((item) => `${item}\0`).join('');
}
