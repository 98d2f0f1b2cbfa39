import { RalphError } from '#config';
import { type Git, nulSeparated } from './git.js';
import type { Repository } from './repository.js';

export interface Entry {
  mode: string;
  oid: string;
}

/** One file between two trees. A side is undefined where the file does not exist. */
export interface Change {
  before?: Entry & { path: string };
  after?: Entry & { path: string };
}

/** New bytes, an existing object, or nothing to remove the path. */
export interface TreeEdit {
  path: string;
  content: Buffer | Entry | undefined;
}

export const submoduleMode = '160000';

export async function changesBetween(
  repository: Repository,
  from: string,
  to: string,
  { moves = false } = {},
): Promise<Change[]> {
  const options = [
    '-r',
    '-z',
    '--raw',
    '--no-abbrev',
    '--ignore-submodules=none',
    moves ? '--find-renames' : '--no-renames',
  ];
  const fields = await repository.git.list(['diff-tree', ...options, from, to]);
  const changes: Change[] = [];
  for (let index = 0; index < fields.length;) {
    const [oldMode = '', newMode = '', oldOid = '', newOid = '', status = ''] = (fields[index++] ?? '')
      .slice(1)
      .split(' ');
    const oldPath = repository.toWorkspacePath(fields[index++] ?? '');
    const newPath = status.startsWith('R') ? repository.toWorkspacePath(fields[index++] ?? '') : oldPath;
    changes.push({
      before: status === 'A' ? undefined : { path: oldPath, mode: oldMode, oid: oldOid },
      after: status === 'D' ? undefined : { path: newPath, mode: newMode, oid: newOid },
    });
  }
  return changes;
}

/** The whole tree, or only what lies at or under these paths. */
export async function listPaths(repository: Repository, tree: string, under: string[] = []): Promise<string[]> {
  return (await listEntriesOf(repository, tree, under)).map(({ path }) => path);
}

export async function listEntriesOf(
  repository: Repository,
  tree: string,
  under: string[],
): Promise<(Entry & { path: string })[]> {
  const entries = await listEntries(
    repository.git,
    tree,
    under.map((path) => repository.toRepositoryPath(path)),
  );
  return entries.map((entry) => ({ ...entry, path: repository.toWorkspacePath(entry.path) }));
}

export async function listEntries(git: Git, tree: string, under: string[] = []): Promise<(Entry & { path: string })[]> {
  const lines = await git.list(['--literal-pathspecs', 'ls-tree', '-r', '-z', '--full-tree', tree, '--', ...under]);
  return lines.map((line) => {
    const tab = line.indexOf('\t');
    const [mode = '', , oid = ''] = line.slice(0, tab).split(' ');
    return { mode, oid, path: line.slice(tab + 1) };
  });
}

/** The bytes of those files that exist. A link is followed while it stays in the repository. */
export async function readFiles(repository: Repository, tree: string, paths: string[]): Promise<Map<string, Buffer>> {
  const wanted = paths.filter((path) => !/[\r\n]/.test(path));
  const files = new Map<string, Buffer>();
  if (wanted.length === 0) return files;
  const input = wanted.map((path) => `${tree}:${repository.toRepositoryPath(path)}\n`).join('');
  const output = await catFiles(repository, tree, input);
  let offset = 0;
  for (const path of wanted) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = /^(?:[0-9a-f]+ )?(\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    if (type === 'blob') files.set(path, output.subarray(start, offset - 1));
  }
  return files;
}

const lastRead = new WeakMap<Repository, { tree: string; outputs: Map<string, Buffer> }>();

/** The loop asks for the same files of its tip at every step, and what an object id names never changes. */
async function catFiles(repository: Repository, tree: string, input: string): Promise<Buffer> {
  const last = lastRead.get(repository);
  const outputs = last?.tree === tree ? last.outputs : new Map<string, Buffer>();
  if (/^[0-9a-f]{40,}$/.test(tree)) lastRead.set(repository, { tree, outputs });
  const output =
    outputs.get(input) ?? (await repository.git.bytes(['cat-file', '--batch', '--follow-symlinks'], { input }));
  outputs.set(input, output);
  return output;
}

/** Returns the id of a tree that differs from this one by the edits. */
export function editTree(repository: Repository, tree: string, edits: TreeEdit[]): Promise<string> {
  return repository.withScratchIndex(async (git) => {
    await git.text(['read-tree', tree]);
    const lines: string[] = [];
    for (const { path, content } of edits) {
      const file = repository.toRepositoryPath(path);
      const entry = Buffer.isBuffer(content) ? await store(git, file, content) : content;
      lines.push(
        `${entry?.mode ?? 0} ${entry?.oid ?? '0'.repeat(repository.objectFormat === 'sha1' ? 40 : 64)}\t${file}`,
      );
    }
    await git.text(['update-index', '-z', '--index-info'], { input: nulSeparated(lines) });
    return git.text(['write-tree']);
  });
}

/** A commit that only holds work for later. It runs no hook and is not signed, so nothing can refuse it. */
export function commitTree(git: Git, tree: string, parent: string, message: string): Promise<string> {
  const env = {
    GIT_AUTHOR_NAME: 'nx-ralph',
    GIT_AUTHOR_EMAIL: 'nx-ralph@localhost',
    GIT_COMMITTER_NAME: 'nx-ralph',
    GIT_COMMITTER_EMAIL: 'nx-ralph@localhost',
  };
  return git.text(['commit-tree', '--no-gpg-sign', '-p', parent, `${tree}^{tree}`], {
    input: message.replaceAll('\0', ''),
    env,
  });
}

export async function isAncestor(repository: Repository, ancestor: string, commit: string): Promise<boolean> {
  return ancestor === commit || (await repository.git.try(['merge-base', '--is-ancestor', ancestor, commit])).ok;
}

/** Whether a commit's history holds the changes of a branch as other commits: one by one, or squashed. */
export async function hasChangesOf({ git }: Repository, commit: string, tip: string): Promise<boolean> {
  const base = await git.ask(['merge-base', commit, tip]);
  const isCopied = async (last: string): Promise<boolean> =>
    (await git.text(['rev-list', '--cherry-pick', '--right-only', '--no-merges', `${commit}...${last}`, '--'])) === '';
  return base !== undefined && ((await isCopied(tip)) || isCopied(await commitTree(git, tip, base, 'Squashed')));
}

/** Whether a script under a folder of a commit holds one of these texts. */
export async function mentions(
  repository: Repository,
  commit: string,
  folder: string,
  texts: string[],
): Promise<boolean> {
  const scripts = ['*.[jt]s', '*.[cm][jt]s', '*.[jt]sx', '*.vue', '*.svelte'].map(
    (name) => `:(glob)${repository.toRepositoryPath(`${folder}/**/${name}`)}`,
  );
  return (
    await repository.git.try([
      'grep',
      '--quiet',
      '--fixed-strings',
      ...texts.flatMap((text) => ['-e', text]),
      commit,
      '--',
      ...scripts,
    ])
  ).ok;
}

/** The files and links that hold a text in one tree, and held it less or more often in another. */
export async function gainedText(repository: Repository, from: string, to: string, text: string): Promise<string[]> {
  const { git } = repository;
  const options = ['-r', '-z', '--name-only', '--no-renames', '--diff-filter=d', `-S${text}`];
  const gained: string[] = [];
  for (const path of await git.list(['diff-tree', ...options, from, to]))
    if ((await git.try(['cat-file', 'blob', `${to}:${path}`])).stdout.includes(text)) gained.push(path);
  return gained.map((path) => repository.toWorkspacePath(path));
}

/** The values of one trailer in the commits that `git rev-list` finds for a range. */
export async function trailersBetween(repository: Repository, key: string, range: string[]): Promise<string[]> {
  const messages = await repository.git.text(['rev-list', '--format=%B', ...range, '--']);
  return messages.split('\n').flatMap((line) => (line.startsWith(`${key}: `) ? line.slice(key.length + 2).trim() : []));
}

async function store(git: Git, file: string, bytes: Buffer): Promise<Entry> {
  const [oid, existing] = await Promise.all([
    git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes }),
    git.text(['--literal-pathspecs', 'ls-files', '--stage', '--', file]),
  ]);
  if (existing.startsWith('120000')) {
    throw new RalphError(
      `${file} is a symbolic link, and the loop must write to it. Name the real file in ralph.config.ts.`,
    );
  }
  return { mode: existing.startsWith('100755') ? '100755' : '100644', oid };
}
