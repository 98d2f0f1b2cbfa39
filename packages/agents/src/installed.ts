import { existsSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import which from 'which';
import { type Agent, type AgentName, RalphError } from '#config';
import type { Environment } from './cli.js';
import { clis } from './list.js';

/** Throws when the agent could not be started from `cwd`. It starts nothing. */
export function checkAgent(agent: Agent, cwd: string, env: Environment): void {
  const cli = clis[agent.name];
  const program = agent.command[0] ?? agent.name;
  const places = placesOf(program, cwd, { ...env, ...agent.env });
  if (!places.some(isExecutable)) {
    const file = places.find((place) => existsSync(place));
    const where = isPath(program) ? `does not exist in ${cwd}` : 'is not on PATH';
    throw new RalphError(
      file
        ? `The agent's program ${file} is not an executable file. Run "chmod +x" on it, or name its interpreter first.`
        : `The agent's program "${program}" ${where}. ${cli.howToInstall}`,
    );
  }
  cli.check?.(agent, cwd);
}

export function findInstalledAgent(env: Environment): Exclude<AgentName, 'command'> | undefined {
  return (Object.keys(clis) as AgentName[])
    .filter((name) => name !== 'command')
    .find((name) => placesOf(name, '.', env).some(isExecutable));
}

function placesOf(program: string, cwd: string, env: Environment): string[] {
  if (isPath(program)) return [resolve(cwd, program)];
  // Windows spells it Path.
  const path = env.PATH ?? Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1];
  return (path?.split(delimiter) ?? []).map((folder) => resolve(cwd, folder.replace(/^"(.*)"$/, '$1'), program));
}

function isPath(program: string): boolean {
  return basename(program) !== program;
}

function isExecutable(file: string): boolean {
  return which.sync(file, { nothrow: true }) !== null;
}
