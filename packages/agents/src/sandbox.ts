import { execaSync } from 'execa';
import { type Agent, RalphError } from '#config';
import type { Environment } from './cli.js';
import { findProgram } from './programs.js';

/** Throws when the agent asks for a sandbox that its CLI cannot give it. `problem` says why not, and what would mend it. */
export function requireSandbox(agent: Agent, problem: () => string | undefined): void {
  const why = agent.sandbox ? problem() : undefined;
  if (why === undefined) return;
  throw new RalphError(
    `The ${agent.name} agent cannot have "sandbox: true": ${why}\nTo run it without a sandbox, set "sandbox: false" for it in ralph.config.ts.`,
  );
}

export const noSandbox = (): string => 'it has no sandbox of its own. Run nx-ralph in a container instead.';

/** For a sandbox that is made of bubblewrap and `alsoOnLinux`, or of Seatbelt on macOS. */
export function systemProblem(env: Environment, alsoOnLinux: string[] = []): string | undefined {
  if (process.platform === 'darwin') return missing(['sandbox-exec'], env);
  if (process.platform !== 'linux')
    return 'nx-ralph cannot tell whether it works on this system. On Windows, use WSL 2.';
  // Containers and AppArmor often forbid the namespaces, although the program is there.
  const trial = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--unshare-all', 'true'];
  return missing(['bwrap', ...alsoOnLinux], env) ?? trialProblem('bwrap', trial, env);
}

export function trialProblem(program: string, args: string[], env: Environment): string | undefined {
  const { failed, stderr, shortMessage } = execaSync(program, args, {
    env,
    extendEnv: false,
    stdin: 'ignore',
    timeout: 60_000,
    reject: false,
  });
  return failed ? `the sandbox does not work on this machine. ${program} says: ${stderr || shortMessage}` : undefined;
}

/** An argument of the user's comes last, so it would win. */
export function overrulingArgument({ args }: Agent, overrules: RegExp): string | undefined {
  const found = args.find((arg) => overrules.test(arg));
  return found && `"${found}" in its args would turn the sandbox off. Remove that argument.`;
}

function missing(programs: string[], env: Environment): string | undefined {
  const absent = programs.filter((program) => !findProgram(program, '.', env));
  if (absent.length === 0) return undefined;
  const names = absent.map((program) => (program === 'bwrap' ? 'bwrap (bubblewrap)' : program));
  return `its sandbox needs ${names.join(', ')} on PATH. Install what is missing with your system's package manager.`;
}
