import { RalphError } from '#config';
import type { Git } from './git.js';
import { lastRequest, readObjects, resolveNames, writeObject } from './objects.js';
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
  const { git } = repository;
  const trees = await treesOf(repository, [from, to]);
  if (!trees[0] || !trees[1]) throw new RalphError(`git has no commit ${trees[0] ? to : from} in ${git.cwd}.`);
  if (trees[0] === trees[1]) return [];
  const pair = `${trees.join(' ')}\n`;
  const output = await git.converse(
    ['diff-tree', '--stdin', ...options],
    `${pair}${lastRequest}\n`,
    `${lastRequest}\n`,
  );
  // Git begins with the pair, unless it could not read them.
  if (output.length < pair.length) throw new RalphError(`git cannot compare ${from} with ${to} in ${git.cwd}.`);
  const fields = output.toString('utf8', pair.length).split('\0').filter(Boolean);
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

const knownTrees = new WeakMap<Repository, Map<string, string>>();
const mostKnownTrees = 16;

/** A commit's tree never changes. Where git has lost one since, the comparison fails. */
async function treesOf(repository: Repository, names: string[]): Promise<(string | undefined)[]> {
  const known = knownTrees.get(repository) ?? new Map<string, string>();
  if (names.every((name) => known.has(name))) return names.map((name) => known.get(name));
  const trees = await resolveNames(
    repository.git,
    names.map((name) => `${name}^{tree}`),
  );
  for (const [index, name] of names.entries()) if (isObjectId(name) && trees[index]) known.set(name, trees[index]);
  knownTrees.set(repository, new Map([...known].slice(-mostKnownTrees)));
  return trees;
}

function isObjectId(name: string): boolean {
  return /^[0-9a-f]{40,}$/.test(name);
}

/** The object ids of these files or folders, which change with anything that lies in them. */
export function idsAt(repository: Repository, tree: string, paths: string[]): Promise<(string | undefined)[]> {
  const names = paths.map((path) => `${tree}:${repository.toRepositoryPath(path).replace(/^\.$/, '')}`);
  return resolveNames(repository.git, names);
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
  const known = filesReadFrom(repository, tree);
  const unknown = wanted.filter((path) => !known.has(path));
  const names = unknown.map((path) => `${tree}:${repository.toRepositoryPath(path)}`);
  const objects = names.length > 0 ? await readObjects(repository.git, names) : [];
  unknown.forEach((path, index) => known.set(path, objects[index]?.type === 'blob' ? objects[index].bytes : undefined));
  return new Map(wanted.flatMap((path) => [known.get(path) ?? []].flat().map((bytes) => [path, bytes] as const)));
}

type Files = Map<string, Buffer | undefined>;

const recentTrees = new WeakMap<Repository, Map<string, Files>>();
// The tip, the work, and the commit that would land.
const mostRecentTrees = 3;

/** The loop asks for the same files at every step, and what an object id names never changes. */
function filesReadFrom(repository: Repository, tree: string): Files {
  const recent = recentTrees.get(repository) ?? new Map<string, Files>();
  const files = recent.get(tree) ?? new Map<string, Buffer | undefined>();
  recent.delete(tree);
  if (isObjectId(tree)) recent.set(tree, files);
  recentTrees.set(repository, new Map([...recent].slice(-mostRecentTrees)));
  return files;
}

/** A commit that only holds work for later. It runs no hook and is not signed, so nothing can refuse it. */
export async function commitTree(
  repository: Repository,
  tree: string,
  parent: string,
  message: string,
): Promise<string> {
  const [treeId, parentId] = await resolveNames(repository.git, [`${tree}^{tree}`, `${parent}^{commit}`]);
  if (!treeId || !parentId) throw new RalphError(`git has no commit ${treeId ? parent : tree} in ${repository.root}.`);
  const who = `nx-ralph <nx-ralph@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
  const text = `tree ${treeId}\nparent ${parentId}\nauthor ${who}\ncommitter ${who}\n\n${message.replaceAll('\0', '')}\n`;
  return writeObject(repository, 'commit', Buffer.from(text));
}

export async function isAncestor(repository: Repository, ancestor: string, commit: string): Promise<boolean> {
  return ancestor === commit || (await repository.git.try(['merge-base', '--is-ancestor', ancestor, commit])).ok;
}

/** Whether a commit's history holds the changes of a branch as other commits: one by one, or squashed. */
export async function hasChangesOf(repository: Repository, commit: string, tip: string): Promise<boolean> {
  const { git } = repository;
  const base = await git.ask(['merge-base', commit, tip]);
  const isCopied = async (last: string): Promise<boolean> =>
    (await git.text(['rev-list', '--cherry-pick', '--right-only', '--no-merges', `${commit}...${last}`, '--'])) === '';
  return base !== undefined && ((await isCopied(tip)) || isCopied(await commitTree(repository, tip, base, 'Squashed')));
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

/** Of these changes, the files and links that hold a text, and held it less or more often before. */
export async function gainedText({ git }: Repository, changes: Change[], text: string): Promise<string[]> {
  const count = async (entry: Entry | undefined): Promise<number> => {
    const [object] = entry && entry.mode !== submoduleMode ? await readObjects(git, [entry.oid]) : [];
    let found = 0;
    for (let at = 0; object && (at = object.bytes.indexOf(text, at) + 1) > 0;) found++;
    return found;
  };
  const gained: string[] = [];
  for (const { before, after } of changes) {
    const now = await count(after);
    if (after && now > 0 && now !== (await count(before))) gained.push(after.path);
  }
  return gained;
}

/** The values of one trailer in the commits that `git rev-list` finds for a range. */
export async function trailersBetween(repository: Repository, key: string, range: string[]): Promise<string[]> {
  const messages = await repository.git.text(['rev-list', '--format=%B', ...range, '--']);
  return messages.split('\n').flatMap((line) => (line.startsWith(`${key}: `) ? line.slice(key.length + 2).trim() : []));
}
