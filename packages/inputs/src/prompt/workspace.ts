import { posix } from 'node:path';
import { few, type Graph, listed, oneLine, ownerOf, type ProjectNode } from '#core';
import { defaultTargets } from '#project';
import { aliasFiles, pathAliasesIn } from '#workspace';
import type { Inputs } from '../inputs.js';
import { render } from './template.js';

const most = { projects: 10, importNames: 3, targets: 10 };

/** A map of the project's neighbourhood, with the import names that a commit gives. */
export async function workspaceSection(inputs: Inputs, commit: string, graph: Graph): Promise<string> {
  const tsconfigs = await inputs.texts(commit, aliasFiles);
  return describeWorkspace(graph, inputs.project.name, [...tsconfigs.values()]);
}

/** Its size is bounded, and the order in which Nx lists things has no effect on it. */
export function describeWorkspace(graph: Graph, project: string, tsconfigs: string[]): string {
  if (!graph.has(project)) return '';
  const aliases = tsconfigs
    .flatMap(pathAliasesIn)
    .map(({ name, baseUrl, target }) => ({ name, path: posix.join(baseUrl, target) }));
  const usedBy = new Map([...graph.keys()].map((name): [string, string[]] => [name, []]));
  const uses = (name: string): string[] => graph.get(name)?.dependencies.map((one) => one.project) ?? [];
  for (const name of graph.keys()) for (const used of uses(name)) usedBy.get(used)?.push(name);
  const dependencies = nearestFirst(project, uses);
  const dependents = nearestFirst(project, (name) => usedBy.get(name) ?? []);
  const related = new Set([project, ...dependencies, ...dependents]);
  const others = [...graph.keys()].filter((name) => !related.has(name)).sort();
  const part = (heading: string, names: string[]): string[] => {
    const lines = names.map((name, index) => (index < most.projects ? describeProject(graph, name, aliases) : name));
    return lines.length > 0 ? [`${heading}:\n\n${listed(lines, most.projects)}`] : [];
  };
  const isWhole = [dependencies, dependents, others].every(({ length }) => length <= most.projects);
  const projects = [
    ...part('This project', [project]),
    ...part('It uses, directly or through others', dependencies),
    ...part('It is used, directly or through others, by', dependents),
    // A few out of many would be an arbitrary choice.
    ...part('Other projects', others.length <= most.projects ? others : []),
    ...(isWhole ? [] : [`\`npx nx show projects\` lists all ${graph.size} projects.`]),
  ];
  return render('workspace', { projects: projects.join('\n\n') });
}

function nearestFirst(project: string, neighboursOf: (name: string) => string[]): string[] {
  const found = new Set([project]);
  for (const name of found) for (const neighbour of neighboursOf(name).toSorted()) found.add(neighbour);
  return [...found].slice(1);
}

function describeProject(graph: Graph, name: string, aliases: Alias[]): string {
  const node = graph.get(name) as ProjectNode;
  const own = aliases.filter(
    ({ path }) => (node.root === '.' || path.startsWith(node.root)) && ownerOf(graph, `${path}/`) === name,
  );
  const importNames = [...new Set([node.packageName ?? [], own.map((alias) => alias.name).sort()].flat())];
  const targets = targetsOf(node);
  return [
    `\`${oneLine(name)}\` in \`${oneLine(node.root)}\``,
    ...(importNames.length > 0
      ? [
          `Import name: ${few(
            importNames.map((one) => `\`${one}\``),
            most.importNames,
          )}`,
        ]
      : []),
    ...(targets.length > 0 ? [`Targets: ${few(targets, most.targets)}`] : []),
  ].join('. ');
}

/** Without the loop's own, Nx's helpers, and those that Nx splits a test target into. */
function targetsOf({ targets }: ProjectNode): string[] {
  const isNoise = /--|^(ralph-|nx-release-publish$|(build|watch)-deps$)/;
  return Object.entries(targets)
    .filter(
      ([name, { executor, nonAtomized }]) => !executor?.startsWith('nx-ralph:') && !nonAtomized && !isNoise.test(name),
    )
    .map(([name]) => name)
    .sort((a, b) => Number(defaultTargets.includes(b)) - Number(defaultTargets.includes(a)) || (a < b ? -1 : 1));
}

interface Alias {
  name: string;
  path: string;
}
