import { posix } from 'node:path';
import type { FileChange, GateDefinition, AttemptChange, Snapshot, Tree } from './change.js';
import { findReach, type Reach } from './commands/reach.js';
import { foldersAbove, isInside } from './paths.js';

export interface Comparison {
  changes: FileChange[];
  before: Tree;
  after: Tree;
  gates: GateDefinition;
  task?: string;
  /** From old path to new path. */
  moves: ReadonlyMap<string, string>;
  /** What the gates' commands reached before the attempt. */
  reach(): Promise<Reach>;
  isInNewProject(path: string): Promise<boolean>;
  /** The old paths of the files in a folder that are still there, moved or not. */
  survivorsIn(folder: string): Promise<string[]>;
}

const manifests = ['project.json', 'package.json', 'pyproject.toml', 'go.mod', 'Cargo.toml', 'pom.xml'];

export function startComparison(change: AttemptChange): Comparison {
  const before = treeOf(change.before);
  const after = treeOf(change.after);
  const changes = pairNamesakes(change.changes);
  const moves = new Map(
    changes.flatMap(({ before, after }) => (before && after && before !== after ? [[before, after] as const] : [])),
  );
  const oldFolders = once(async () => new Set([...(await before.paths())].flatMap(foldersAbove)));
  return {
    changes,
    before,
    after,
    moves,
    gates: change.gates,
    task: change.task,
    reach: once(() => findReach(before, change.gates.commands)),
    async isInNewProject(path) {
      const project = await after.projectOf(path);
      return project !== '.' && !(await oldFolders()).has(project);
    },
    async survivorsIn(folder) {
      const kept = await after.paths();
      return [...(await before.paths())].filter((path) => isInside(folder, path) && kept.has(moves.get(path) ?? path));
    },
  };
}

export function treeOf(snapshot: Snapshot): Tree {
  const texts = new Map<string, Promise<string | undefined>>();
  const paths = once(async () => new Set(await snapshot.paths()));
  return {
    paths,
    read(path) {
      const text = texts.get(path) ?? snapshot.read(path);
      texts.set(path, text);
      return text;
    },
    async projectOf(path) {
      const all = await paths();
      return foldersAbove(path).find((folder) => manifests.some((name) => all.has(posix.join(folder, name)))) ?? '.';
    },
  };
}

/** Git misses the move of a short file whose imports changed. A name that left one place and reached one other is a move. */
function pairNamesakes(changes: FileChange[]): FileChange[] {
  const byName = new Map<string, FileChange[]>();
  for (const change of changes) {
    if (change.before && change.after) continue;
    const name = posix.basename(change.before ?? change.after ?? '');
    byName.set(name, [...(byName.get(name) ?? []), change]);
  }
  const unpaired = [...byName.values()].flatMap((namesakes) => {
    const before = namesakes.find((change) => change.before)?.before;
    const after = namesakes.find((change) => change.after)?.after;
    return namesakes.length === 2 && before && after ? [{ before, after }] : namesakes;
  });
  return [...changes.filter(({ before, after }) => before && after), ...unpaired];
}

function once<T>(compute: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= compute());
}
