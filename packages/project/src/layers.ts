import type { Backlog } from '#backlog';
import { type Layer, type Settings, settingsFor, toLayer } from '#config';
import type { Graph, Job } from '#core';
import type { Project } from './project.js';
import type { Session } from './session.js';

/** One layer, with the projects that it runs for. A command runs once, and counts for one project. */
export interface LayerCheck {
  layer: Layer;
  projects: string[];
  /** Where those projects lie, in the commit that it was planned for. */
  graph?: Graph;
  /** Words that the output must hold. */
  expected?: string[];
  /** For a part of the final proof: the commit on which it should have passed last. */
  since?: string;
  /** Whether it must pass even if it failed before. Without this, its layer and its project decide. */
  mustPass?: boolean;
}

export const defaultTargets = ['build', 'typecheck', 'lint', 'test', 'e2e'];

// The name of no project, which therefore gets the settings at the top of the config.
const anyOther = '';

type Scope = Pick<Session, 'project' | 'config'>;

export function layersOf({ verify, limits }: Settings): Layer[] {
  if (verify) return verify;
  const layers = defaultTargets.map((target) => toLayer(target, limits.gateSeconds));
  return layers.map((layer) => (layer.when === 'task' ? { ...layer, group: 0 } : layer));
}

/** A plan's own validation commands are gates too, after the configured layers. */
export function withGatesOf<S extends Session>(backlog: Backlog | undefined, session: S): S {
  return { ...session, project: { ...session.project, backlogGates: backlog?.gates ?? [] } };
}

function backlogLayers({ backlogGates, settings }: Project): Layer[] {
  return backlogGates.map((command) => toLayer({ command }, settings.limits.gateSeconds));
}

/** The task's project's layers, in order, for it and the others. A project's own `verify` holds for it, and for no other. */
export function planChecks(
  { project, config }: Scope,
  graph: Graph,
  others: string[],
  when: Layer['when'][],
): LayerCheck[] {
  const checks = new Map<string, LayerCheck>();
  const keyOf = (layer: Layer): string => JSON.stringify(layer);
  for (const layer of layersOf(project.settings)) checks.set(keyOf(layer), { layer, projects: [] });
  for (const name of new Set([project.name, ...others])) {
    const differs = name !== project.name && [name, project.name].some((one) => config.projects?.[one]?.verify);
    for (const layer of layersOf(differs ? settingsFor(config, name) : project.settings)) {
      const check = checks.get(keyOf(layer)) ?? { layer, projects: [] };
      checks.set(keyOf(layer), check);
      const applies = layer.target === undefined ? check.projects.length === 0 : graph.get(name)?.targets[layer.target];
      if (applies && !check.projects.includes(name)) check.projects.push(name);
    }
  }
  for (const layer of backlogLayers(project)) checks.set(keyOf(layer), { layer, projects: [project.name] });
  return [...checks.values()]
    .filter(({ layer, projects }) => projects.length > 0 && when.includes(layer.when))
    .flatMap((check) => withoutAtomized(check, graph))
    .map((check) => ({ ...check, graph }));
}

/** Nx runs an atomized target only with Nx Cloud, which gates never have: https://nx.dev/ci/features/split-e2e-tasks */
function withoutAtomized({ layer, projects }: LayerCheck, graph: Graph): LayerCheck[] {
  if (layer.target === undefined) return [{ layer, projects }];
  const targetOf = (name: string): string => graph.get(name)?.targets[layer.target]?.nonAtomized ?? layer.target;
  return [...new Set(projects.map(targetOf))].map((target) => ({
    layer: { ...layer, target },
    projects: projects.filter((name) => targetOf(name) === target),
  }));
}

/** Where the tests have another name, the default layers would prove a task without them. */
export function defaultLayersCaveat({ name, settings, backlogGates }: Project, graph: Graph): string | undefined {
  const targets = Object.keys(graph.get(name)?.targets ?? {});
  if (settings.verify || backlogGates.length > 0 || targets.includes('test')) return undefined;
  const unused = targets.filter((target) => /test|spec|unit/i.test(target) && !/^ralph-|dev|watch|bench/i.test(target));
  if (unused.length === 0) return undefined;
  return `${name} has no target named test, so no gate runs its tests. Choose among ${unused.join(', ')}, and list them in ralph.config.ts as verify: ['…'].`;
}

/** The task's own `verification`. */
export function ownCheck({ project }: Scope, { id, verification }: Job): LayerCheck[] {
  if (!verification) return [];
  const layer = toLayer(
    { command: verification.command, name: `verification of ${id}` },
    project.settings.limits.gateSeconds,
  );
  return [{ layer, projects: [project.name], expected: verification.expectedFields }];
}

/** Every layer that any project may be held to. */
export function allLayers({ project, config }: Scope): Layer[] {
  const withOwn = Object.keys(config.projects ?? {}).filter((name) => config.projects?.[name]?.verify);
  const names = withOwn.includes(project.name) ? [...withOwn, anyOther] : withOwn;
  const settings = [project.settings, ...names.map((name) => settingsFor(config, name))];
  return [...settings.flatMap(layersOf), ...backlogLayers(project)];
}

/** Every target and command that a check may start. */
export function allCommands(scope: Scope): { target?: string; command?: string }[] {
  const { serve } = scope.project.settings.qa ?? {};
  return [...allLayers(scope), ...(serve ? [serve] : [])];
}

/** Shell commands alone need no project graph, which saves a start of Nx for each attempt. */
export function needsGraph(scope: Scope): boolean {
  return allCommands(scope).some(({ target, command }) => target !== undefined || /\bnx\b/.test(command ?? ''));
}

export function checkOf(
  checks: LayerCheck[],
  { layer, project }: { layer: string; project: string },
): LayerCheck | undefined {
  return checks.find((check) => check.layer.name === layer && check.projects.includes(project));
}

/**
 * What it takes to get these results again. A command may need what any earlier layer of its project leaves. A target
 * names most of what must run before it, but may still rely on the build or on a command.
 */
export function checksBehind(checks: LayerCheck[], results: { layer: string; project: string }[]): LayerCheck[] {
  const wanted = results.map((result) => ({ ...result, index: checks.findIndex((one) => checkOf([one], result)) }));
  const isNeeded = ({ layer: { target = 'build' }, expected }: LayerCheck, at: number, name: string): boolean =>
    wanted.some(
      ({ project, index }) =>
        project === name &&
        (index === at ||
          (at < index && !expected && (target === 'build' || checks[index]?.layer.target === undefined))),
    );
  return checks
    .map((check, at) => ({ ...check, projects: check.projects.filter((name) => isNeeded(check, at, name)) }))
    .filter(({ projects }) => projects.length > 0);
}

export function commandOf({ layer, projects }: LayerCheck): string {
  return (
    layer.command ??
    (projects.length === 1
      ? `npx nx run ${projects[0]}:${layer.target}`
      : `npx nx run-many -t ${layer.target} -p ${projects.join(',')}`)
  );
}
