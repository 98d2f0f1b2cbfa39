import { Git } from '#light/git';
import type { Graph } from '#core';
import { scanImports } from '#light/workspace';
import type { Files } from './files.js';

/** For each project's root, the roots of those that it depends on or imports. */
export async function dependenciesByRoot(files: Files, graph: Graph): Promise<Map<string, Set<string>>> {
  const edges = new Map(
    [...graph.values()].map(({ root, dependencies }) => [
      root,
      new Set(dependencies.flatMap(({ project }) => graph.get(project)?.root ?? [])),
    ]),
  );
  const sources = { git: new Git(files.root), read: (path: string) => files.read(path) };
  for (const [file, path] of await scanImports(sources, graph)) edges.get(files.homeOf(file))?.add(files.homeOf(path));
  return edges;
}
