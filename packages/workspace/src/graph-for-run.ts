import type { TargetConfiguration } from '@nx/devkit';
import type { NxGraph } from './graph.js';
import type { GraphFile, TargetRequest } from './port.js';

type Targets = Record<string, TargetConfiguration>;

/** The graph with what Nx has no flags for: that only some targets use the cache, and that some wait for the build. */
export function graphFor(
  file: GraphFile,
  { targets: asked, projects, cached, afterBuild = [] }: TargetRequest,
): GraphFile {
  const graph = JSON.parse(file) as NxGraph;
  const all = Object.values(graph.nodes).map(({ data }): Targets => data.targets ?? {});
  const mayBeCached = withDependencies(all, cached);
  for (const name of asked) if (!cached.includes(name)) mayBeCached.delete(name);
  for (const [name, target] of all.flatMap(Object.entries<TargetConfiguration>))
    if (!mayBeCached.has(name)) target.cache = false;

  const beforeBuild = withDependencies(all, ['build']);
  for (const { targets = {} } of projects.flatMap((name) => graph.nodes[name]?.data ?? []))
    for (const name of afterBuild.filter((one) => !beforeBuild.has(one))) {
      const target = targets[name];
      if (target && targets.build) target.dependsOn = [...(target.dependsOn ?? []), 'build'];
    }
  return JSON.stringify(graph);
}

/** These names, and those of all the targets that run before them in any project. */
function withDependencies(all: Targets[], start: string[]): Set<string> {
  const names = new Set(start);
  for (const name of names)
    for (const entry of all.flatMap((targets) => targets[name]?.dependsOn ?? []))
      names.add(typeof entry === 'string' ? entry.replace(/^\^/, '') : entry.target);
  return names;
}

/** Whether two graphs have the same projects, with the same dependencies. */
export function haveSameEdges(one: GraphFile, other: GraphFile): boolean {
  const edgesOf = (file: GraphFile): string => {
    const { nodes, dependencies } = JSON.parse(file) as NxGraph;
    const lines = Object.keys(nodes).flatMap((name) => [
      name,
      ...(dependencies[name] ?? []).map(({ target }) => `${name} ${target}`),
    ]);
    return [...new Set(lines)].sort().join('\n');
  };
  return one === other || edgesOf(one) === edgesOf(other);
}
