import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import type { Git } from './git.js';
import type { Repository } from './repository.js';
import { scratchFile } from './scratch.js';

/** A request that names no object. Git says so, or repeats it, and that ends its answer. */
export const lastRequest = `end-${randomUUID()}`;

export interface GitObject {
  type: string;
  bytes: Buffer;
}

export function isObjectId(name: string): boolean {
  return /^[0-9a-f]{40,}$/.test(name);
}

/** The object id that each name stands for now, if any. */
export async function resolveNames(git: Git, names: string[]): Promise<(string | undefined)[]> {
  const lines = (await askCatFile(git, ['--batch-check=%(objectname)'], names)).toString().split('\n');
  return names.map((_, index) => /^[0-9a-f]{40,}$/.exec(lines[index] ?? '')?.[0]);
}

/** In `tree:path`, a link is followed while it stays in the repository. */
export async function readObjects(git: Git, names: string[]): Promise<(GitObject | undefined)[]> {
  const output = await askCatFile(git, ['--batch', '--follow-symlinks'], names);
  let offset = 0;
  return names.map(() => {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = /^(?:[0-9a-f]+ )?(\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === undefined ? undefined : { type, bytes: output.subarray(start, offset - 1) };
  });
}

/** Returns the object's id. */
export async function writeObject(repository: Repository, type: 'blob' | 'commit', bytes: Buffer): Promise<string> {
  const file = scratchFile(repository);
  try {
    writeFileSync(file, bytes);
    const args = ['hash-object', '-w', '-t', type, '--no-filters', '--stdin-paths'];
    return (await repository.git.converse(args, `${file}\n`, '\n')).toString();
  } finally {
    rmSync(file, { force: true });
  }
}

function askCatFile(git: Git, options: string[], names: string[]): Promise<Buffer> {
  // A line break would make two requests of one.
  const request = [...names.map((name) => name.replace(/[\r\n\0]/g, '\\')), lastRequest, ''].join('\n');
  return git.converse(['cat-file', ...options], request, `${lastRequest} missing\n`);
}
