import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, Snapshot } from '../../packages/guards/src/change.js';

export type Git = (args: string[], input?: string) => Buffer;

/** Runs git in a repository that stays as it is: the index and new objects go to a scratch folder. */
export function gitIn(repository: string, scratch: string): Git {
  const run = (args: string[], input?: string, env = process.env): Buffer =>
    execFileSync('git', ['-C', repository, ...args], { input, env, maxBuffer: 2 ** 30, stdio: 'pipe' });
  const objects = run(['rev-parse', '--path-format=absolute', '--git-path', 'objects']).toString().trim();
  mkdirSync(join(scratch, 'objects'));
  const env = {
    ...process.env,
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects,
  };
  return (args, input) => run(args, input, env);
}

export const linesOf = (output: Buffer, separator = '\n'): string[] =>
  output.toString().split(separator).filter(Boolean);

export function changesBetween(git: Git, from: string, to: string): FileChange[] {
  const fields = linesOf(git(['diff-tree', '-r', '-z', '--name-status', '--find-renames', from, to]), '\0');
  const changes: FileChange[] = [];
  while (fields.length > 0) {
    const [status = '', path] = fields.splice(0, 2);
    const after = status.startsWith('R') ? fields.shift() : path;
    changes.push({ before: status === 'A' ? undefined : path, after: status === 'D' ? undefined : after });
  }
  return changes;
}

/** Gives the snapshots of one repository. They share the texts that they have read, since most files stay the same. */
export function snapshotsOf(git: Git): (tree: string) => Snapshot {
  const texts = new Map<string, Promise<string | undefined>>();
  let batch: { ids: string[]; read: Promise<Map<string, string>> } | undefined;
  const readSoon = async (id: string): Promise<string | undefined> => {
    const ids: string[] = [];
    batch ??= {
      ids,
      read: new Promise(setImmediate).then(() => {
        batch = undefined;
        return readTexts(git, ids);
      }),
    };
    batch.ids.push(id);
    return (await batch.read).get(id);
  };
  return (tree) => {
    const entries = linesOf(git(['ls-tree', '-r', '-z', tree]), '\0').map((entry) => entry.split('\t'));
    const ids = new Map(entries.map(([facts = '', path = '']) => [path, facts.split(' ')[2]]));
    return {
      paths: () => Promise.resolve([...ids.keys()]),
      async read(path) {
        const id = ids.get(path);
        if (id && !texts.has(id)) texts.set(id, readSoon(id));
        return texts.get(id ?? '');
      },
    };
  };
}

function readTexts(git: Git, ids: string[]): Map<string, string> {
  const output = git(['cat-file', '--batch'], `${ids.join('\n')}\n`);
  const texts = new Map<string, string>();
  let offset = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    const bytes = output.subarray(start, offset - 1);
    if (type === 'blob' && bytes.length <= 2 ** 21 && !bytes.includes(0)) texts.set(id, bytes.toString());
  }
  return texts;
}
