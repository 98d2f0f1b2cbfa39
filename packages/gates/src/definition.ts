import { type Graph, type Job, ownerOf } from '#core';
import type { GateDefinition } from '#guards';
import { allLayers, planChecks } from '#project';
import type { GateContext } from './context.js';
import { serveDefinition } from './serve-target.js';
import { testsBefore } from './tests-before.js';

/** How the gates run in a graph. All projects count, since a later task may affect any of them. */
export function defineGates(context: GateContext, job: Job, graph: Graph): GateDefinition {
  const gates = define([...allLayers(context), { command: job.verification?.command }], graph);
  const serve = define(serveDefinition(context, graph), graph);
  return {
    targets: [...new Set([...gates.targets, ...serve.targets])],
    commands: [...gates.commands, ...serve.commands.map((entry) => ({ ...entry, serves: true }))],
    configFiles: gates.configFiles,
    reportsTestsIn: (folder, files) => reportsTestsIn(context, graph, folder, files),
  };
}

async function reportsTestsIn(context: GateContext, graph: Graph, folder: string, files: string[]): Promise<boolean> {
  const { tip } = context.baseline;
  const isInside = (path: string): boolean => folder === '.' || `${path}/`.startsWith(`${folder}/`);
  const projects = [...graph].flatMap(([name, { root }]) =>
    isInside(root) || name === ownerOf(graph, `${folder}/`) ? name : [],
  );
  const tests = tip ? await testsBefore(context, tip, planChecks(context, graph, projects, ['task'])) : [];
  const reported = new Set(tests.flatMap(({ file }) => (file !== '' && isInside(file) ? file : [])));
  // The others may be those of an end layer, which no task's results show.
  const hasEndLayer = planChecks(context, graph, projects, ['end']).some(
    (check) => check.layer.target === undefined || check.projects.some((name) => projects.includes(name)),
  );
  return reported.size > 0 && (!hasEndLayer || files.every((file) => reported.has(file)));
}

function define(layers: { target?: string; command?: string }[], graph: Graph): GateDefinition {
  const commands = layers.flatMap(({ command }) => command ?? []);
  const nodes = [...graph.values()];
  const namedInCommands = commands
    .filter((command) => /\bnx\b/.test(command))
    .flatMap((command) => command.split(/[\s,=:]+/));
  const names = new Set([
    ...layers.flatMap(({ target }) => target ?? []),
    ...namedInCommands.filter((word) => nodes.some(({ targets }) => Object.hasOwn(targets, word))),
  ]);
  for (const name of names)
    for (const { dependsOn, nonAtomized = name } of nodes.flatMap(({ targets }) => targets[name] ?? []))
      for (const other of [...dependsOn, nonAtomized]) names.add(other);
  const targets = nodes.flatMap((node) => [...names].flatMap((name) => node.targets[name] ?? []));
  return {
    targets: [...names],
    commands: [...commands.map((command) => ({ command, cwd: '.' })), ...targets.flatMap((target) => target.commands)],
    configFiles: targets.flatMap(({ configFiles }) => configFiles),
  };
}
