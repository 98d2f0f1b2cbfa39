import type { GateDefinition } from '../judges/index.js';
import type { Job, Run } from '../run.js';
import type { Graph } from '../workspace.js';
import { allLayers } from './plan.js';

/** How the gates run in a graph. All projects count, since a later task may affect any of them. */
export function defineGates(run: Run, job: Job, graph: Graph): GateDefinition {
  const layers = allLayers(run);
  const commands = [...layers.map(({ command }) => command), job.verification?.command].filter(
    (command) => command !== undefined,
  );
  const nodes = [...graph.values()];
  const namedInCommands = commands
    .filter((command) => /\bnx\b/.test(command))
    .flatMap((command) => command.split(/[\s,=:]+/));
  const names = new Set([
    ...layers.flatMap(({ target }) => target ?? []),
    ...namedInCommands.filter((word) => nodes.some(({ targets }) => Object.hasOwn(targets, word))),
  ]);
  for (const name of names)
    for (const { targets } of nodes) for (const earlier of targets[name]?.dependsOn ?? []) names.add(earlier);
  const targets = nodes.flatMap((node) => [...names].flatMap((name) => node.targets[name] ?? []));
  return {
    targets: [...names],
    commands: [...commands.map((command) => ({ command, cwd: '.' })), ...targets.flatMap((target) => target.commands)],
    configFiles: targets.flatMap(({ configFiles }) => configFiles),
  };
}
