import { type Graph, ownerOf } from '#core';
import { readFiles } from '#git';
import { aliasFiles, scanImports } from '#workspace';
import type { GateContext } from './context.js';

export interface Affected {
  affected: string[];
  /** Whether one of them is affected only through an import that Nx does not know, and so does not hash. */
  hasUnknownImporter: boolean;
}

/** The projects that a change of these paths may break: those that Nx names, and those that the graphs and the imports lead to. */
export async function findAffected(
  { repository, baseline }: GateContext,
  commit: string,
  paths: string[],
  { graph, affected: byNx }: { graph: Graph; affected: string[] },
): Promise<Affected> {
  const files = await readFiles(repository, commit, aliasFiles);
  const read = (path: string): string | undefined => files.get(path)?.toString();
  const imports = await scanImports({ git: repository.gitIn(repository.workspaceRoot), commit, read }, graph);
  // The old graph counts too, so that dropping an edge hides no dependent from this very change.
  const graphs = [baseline.survey.graph, graph];
  const affected = projectsTouchedBy(paths, graphs, byNx, imports);
  return { affected, hasUnknownImporter: affected.length > projectsTouchedBy(paths, graphs, byNx).length };
}

/** The projects that own these files, and all that depend on them in any of the graphs, or import them. */
export function projectsTouchedBy(
  paths: string[],
  graphs: Graph[],
  start: string[] = [],
  imports: [file: string, path: string][] = [],
): string[] {
  const homes = new Map<string, string[]>();
  const homesOf = (path: string): string[] => {
    const found = homes.get(path) ?? graphs.map((graph) => ownerOf(graph, `${path}/`) ?? looseFile(path));
    homes.set(path, found);
    return found;
  };
  const dependents = new Map<string, Set<string>>();
  const link = (user: string, used: string): unknown =>
    dependents.set(used, (dependents.get(used) ?? new Set<string>()).add(user));
  for (const [name, { dependencies }] of graphs.flatMap((graph) => [...graph]))
    for (const { project } of dependencies) link(name, project);
  for (const [file, path] of imports) for (const used of homesOf(path)) link(homesOf(file).at(-1) ?? '', used);
  const touched = new Set([...start, ...paths.flatMap(homesOf)]);
  for (const name of touched) for (const dependent of dependents.get(name) ?? []) touched.add(dependent);
  return [...touched].filter((name) => !name.startsWith('./')).sort();
}

/** A file outside all projects stands for itself, under the shortest name by which it can be imported. */
function looseFile(path: string): string {
  return `./${path.replace(/(\/index)?(\.d)?(\.[cm]?[jt]sx?|\.json)?\/?$/, '')}`;
}
