import type { Tree } from '../change.js';
import { foldersAbove } from '../paths.js';

const mostFiles = 2000;

/** Reads the files of one kind. Where a workspace has very many, it takes those that lie nearest to some paths. */
export async function readNearby(
  tree: Tree,
  paths: string[],
  isWanted: (path: string) => boolean,
): Promise<{ path: string; text: string }[]> {
  const folders = new Set(paths.flatMap(foldersAbove));
  const nearness = (path: string): number => foldersAbove(path).filter((folder) => folders.has(folder)).length;
  const nearest = [...(await tree.paths())]
    .filter(isWanted)
    .map((path) => ({ path, nearness: nearness(path) }))
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, mostFiles);
  return Promise.all(nearest.map(async ({ path }) => ({ path, text: (await tree.read(path)) ?? '' })));
}
