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
  // What another target depends on may do that target's work.
  const others = asked.filter((name) => !cached.includes(name));
  for (const name of withDependencies(all, others, cached)) mayBeCached.delete(name);
  for (const [name, target] of all.flatMap(Object.entries<TargetConfiguration>))
    if (!mayBeCached.has(name)) target.cache = false;

  const beforeBuild = withDependencies(all, ['build']);
  const built = new Set(projects.filter((name) => graph.nodes[name]?.data.targets?.build));
  for (const project of afterBuild.length > 0 ? projects : []) {
    const used = new Set([project]);
    for (const name of used)
      for (const { target } of graph.dependencies[name] ?? []) if (target in graph.nodes) used.add(target);
    const builds = { target: 'build', projects: [...used].filter((name) => built.has(name)) };
    for (const name of builds.projects.length > 0 ? afterBuild : []) {
      const target = graph.nodes[project]?.data.targets?.[name];
      if (target && !beforeBuild.has(name)) target.dependsOn = [...(target.dependsOn ?? []), builds];
    }
  }
  return JSON.stringify(graph);
}

/** These names, and those of all the targets that run before them in any project, short of those in `ends`. */
function withDependencies(all: Targets[], start: string[], ends: string[] = []): Set<string> {
  const names = new Set(start);
  for (const name of names)
    for (const entry of all.flatMap((targets) => targets[name]?.dependsOn ?? [])) {
      const given = typeof entry === 'string' ? entry.replace(/^\^/, '') : entry.target;
      // It may be `project:target`, or a target with a colon in its name.
      const target = all.some((targets) => given in targets) ? given : given.replace(/^[^:]*:/, '');
      if (!ends.includes(target)) names.add(target);
    }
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
