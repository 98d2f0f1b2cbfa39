import { basename, delimiter, resolve } from 'node:path';
import which from 'which';
import type { Environment } from './cli.js';

export function findProgram(program: string, cwd: string, env: Environment): string | undefined {
  return placesOf(program, cwd, env).find(isExecutable);
}

export function placesOf(program: string, cwd: string, env: Environment): string[] {
  if (isPath(program)) return [resolve(cwd, program)];
  // Windows spells it Path.
  const path = env.PATH ?? Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1];
  return (path?.split(delimiter) ?? []).map((folder) => resolve(cwd, folder.replace(/^"(.*)"$/, '$1'), program));
}

export function isPath(program: string): boolean {
  return basename(program) !== program;
}

function isExecutable(file: string): boolean {
  return which.sync(file, { nothrow: true }) !== null;
}
