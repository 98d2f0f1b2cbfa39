import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PreTasksExecutionContext, TargetConfiguration } from '@nx/devkit';
import { execa } from 'execa';
import type { RalphConfig } from '#config';
import { attemptPath } from '#light/config';
import { Git } from '#light/git';
import { locateProject } from '#project';
import type { NxGraph } from '#workspace';
import { rememberedConfig } from '../inference/config.js';
import { hasOptions, readCommand } from './command.js';
import { Inputs, type TargetInputs } from './inputs.js';
import {
  digest,
  type KeysRecord,
  keysVariable,
  keyVariable,
  type Kind,
  kindOf,
  kinds,
  onceOnly,
  variablesMatching,
} from './names.js';
import { nxDataFolder, readSpoiled } from './spoiled.js';

/** Never fails: an error here would stop every task of the command. Without keys, each Ralph target is a miss. */
export async function setKeys(env: NodeJS.ProcessEnv, context: PreTasksExecutionContext): Promise<void> {
  // `targetDefaults` may turn the cache back on in a coder's worktree, where `--attempt` must never be a hit.
  const isAttempt = existsSync(join(context.workspaceRoot, attemptPath));
  const keys = isAttempt ? undefined : await keysFor(context).catch(explainMiss);
  Object.assign(env, keys ?? { [keysVariable]: '' });
}

/**
 * The variables that the cached targets of one Nx command have as inputs: a key for each target and project. Nx hashes
 * before any task runs, so where a build of this command may yet change files, no key is one that can come again.
 */
async function keysFor(context: PreTasksExecutionContext): Promise<Record<string, string>> {
  const { workspaceRoot: root, nxJsonConfiguration: nxJson } = context;
  const args = context.argv.slice(2);
  // Nx has just written it, and its executors read it from there too.
  const graph = JSON.parse(readFileSync(join(nxDataFolder(root), 'project-graph.json'), 'utf8')) as NxGraph;
  const { executors, projects } = readCommand(args, graph);
  const targetsOf = (name: string): TargetConfiguration[] => Object.values(graph.nodes[name]?.data.targets ?? {});
  const having = (kind: Kind, names: string[]): string[] =>
    executors.has(kind) ? names.filter((name) => targetsOf(name).some((target) => kindOf(target) === kind)) : [];

  const [buildHasOptions, planHasOptions] = [hasOptions('build', args), hasOptions('plan', args)];
  const builds = having('build', projects);
  // A plan of the same command may open tasks.
  const plain = executors.has('plan') ? [] : builds.filter((name) => !buildHasOptions(targetsOf(name)));
  const config = plain.length > 0 ? await rememberedConfig(root) : undefined;
  const finished = config ? await finishedBuilds(context, graph, config, builds, plain) : [];
  const isQuiet =
    finished.length === builds.length &&
    !(executors.has('plan') && projects.some((name) => planHasOptions(targetsOf(name))));

  // Listing the files takes seconds in a large repository, which a build with work to do is spared.
  const [inputs, head] = await Promise.all([
    isQuiet || finished.length > 0 ? Inputs.take(root, graph, nxJson, config) : undefined,
    new Git(root).ask(['rev-parse', 'HEAD']),
  ]);
  const keys: Record<string, string> = {};
  const record: KeysRecord = { head: head ?? '', variables: {}, patterns: [] };
  const keyOf = keyMaker(root, record);
  const nonce = `${onceOnly}${randomUUID()}`;
  for (const kind of kinds) {
    const cacheable = new Set(kind === 'build' ? finished : isQuiet ? projects : []);
    for (const name of having(kind, Object.keys(graph.nodes))) {
      const key = cacheable.has(name) && (await inputs?.of(kind, name).then(keyOf).catch(explainMiss));
      keys[keyVariable(kind, graph.nodes[name]?.data.root ?? '.')] = key || nonce;
    }
  }
  return { ...keys, [keysVariable]: JSON.stringify(record) };
}

/** What is wrong is for the target to say, when it runs. */
function explainMiss(error: unknown): undefined {
  if (process.env.NX_VERBOSE_LOGGING === 'true') console.warn(`nx-ralph cannot use the cache: ${String(error)}`);
}

async function finishedBuilds(
  { workspaceRoot, nxJsonConfiguration }: PreTasksExecutionContext,
  { nodes }: NxGraph,
  config: RalphConfig,
  builds: string[],
  candidates: string[],
): Promise<string[]> {
  const { finishedAmong } = await import('#state');
  const projects = builds.map((name) => locateProject(workspaceRoot, config, name, nodes[name]?.data.root || '.'));
  const finished = await finishedAmong(workspaceRoot, projects, nxJsonConfiguration.defaultBase);
  return candidates.filter((name) => finished.has(name));
}

function keyMaker(root: string, record: KeysRecord): (inputs?: TargetInputs) => Promise<string | undefined> {
  const spoiled = readSpoiled(root);
  const outputs = new Map<string, Promise<unknown>>();
  const outputOf = (command: string): Promise<unknown> => {
    const output =
      outputs.get(command) ??
      execa(command, { shell: true, cwd: root, stdin: 'ignore', timeout: 60_000 }).then(({ stdout, stderr }) => [
        stdout,
        stderr,
      ]);
    outputs.set(command, output);
    return output;
  };
  const valueOf = (name: string): string => `${name} ${(record.variables[name] ??= digest(process.env[name]))}`;
  const valuesOf = async (entry: string): Promise<string[]> => {
    if (!entry.includes('*')) return [valueOf(entry)];
    if (!record.patterns.includes(entry)) record.patterns.push(entry);
    const { isBaseVariable } = await import('#workspace');
    const names = variablesMatching(entry).sort();
    // The probe counts each one that the record lacks.
    names.forEach(valueOf);
    // The base set differs between any two machines, so it counts only by name.
    return names.filter((name) => !isBaseVariable(name, process.env[name])).map(valueOf);
  };
  return async (inputs) => {
    if (!inputs) return undefined;
    const { files, variables, runtime } = inputs;
    const outside = [await Promise.all(variables.map(valuesOf)), await Promise.all(runtime.map(outputOf))];
    return `${files}-${digest([outside, spoiled.filter((other) => other === files).length])}`;
  };
}
