import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { GateResult } from '#core';
import { excerpt, type Finished, shell, succeeded, whyItEnded } from '#process';
import { commandOf, type LayerCheck, logPath, type Session } from '#project';
import { collectResults } from '#results';
import type { GraphFile, Limits, Place, TargetRun } from '#workspace';
import { isStatic, staticTargets } from './kinds.js';

export interface RunOptions {
  place: Place;
  /** The start of the log's name. */
  label: string;
  /** Whether Nx's cache may answer, or for which targets. */
  useCache: boolean | string[];
  /** The graph of the place's files. */
  graphFile?: GraphFile;
  /** The test files that matter, from the workspace root. A runner may still run more. */
  only?: string[];
  /** The layer has just run, and what its targets depend on is still there. */
  skipsDependencies?: boolean;
}

/** The checks that one process runs: a command, or targets. */
export type Start = [LayerCheck, ...LayerCheck[]];

/** One project's run of a layer. */
export interface GateRun {
  result: GateResult;
  finished: Finished;
  /** `blocked`: it never began, since a build or the like failed before it. `unknown`: the failure may be that of any gate of its start. */
  doubt?: 'blocked' | 'unknown';
}

/** With paths relative to the worktree, the output means the same in the agent's worktree and in the user's checkout. */
export function withRelativePaths(output: string, { cwd }: Place): string {
  return output.replaceAll(`${pathToFileURL(cwd).href}/`, '').replaceAll(cwd + sep, '');
}

export async function runOnce(session: Session, start: Start, options: RunOptions): Promise<GateRun[]> {
  const { supervisor, signal, workspace } = session;
  const { place, label, only } = options;
  const [{ layer, graph = workspace.graph, expected = [] }] = start;
  const names = start.map((check) => check.layer.name);
  const projects = [...new Set(start.flatMap((check) => check.projects))];
  const log = logPath(session, `${label}-${names.join('-').slice(0, 40)}.log`);
  const timeoutSeconds = Math.max(...start.map((check) => check.layer.timeoutSeconds));
  const limits = { supervisor, signal, timeoutSeconds, log: join(workspace.root, log) };
  session.emit({ type: 'gate-started', layer: names.join(', '), projects });
  const collector = collectResults({
    place: { ...place, env: { ...place.env, ...layer.env } },
    graph,
    projects,
    target: layer.target,
    command: layer.command,
    results: layer.results,
    only,
    runId: supervisor.id,
    clean: (text) => withRelativePaths(supervisor.mask(text), place),
    warn: (text) => session.emit({ type: 'warning', text: supervisor.mask(text) }),
  });
  try {
    const missing = new Set(expected);
    const inPlace = { ...options, place: collector.place };
    const run = await (layer.target === undefined
      ? runCommand(collector.script(layer.command), missing, inPlace, limits)
      : runTargets(session, start, inPlace, limits));
    signal.throwIfAborted();
    const { finished } = run;
    const ending =
      succeeded(finished) && missing.size > 0 ? `did not print ${[...missing].join(', ')}` : whyItEnded(finished);
    const runs: GateRun[] = [];
    for (const check of start) {
      // In Nx's batch mode the tests name no task, and would count for every layer.
      const mayHaveTests = start.length === 1 || !isStatic(check.layer);
      const tests = mayHaveTests ? await collector.read({ ...check.layer, projects: check.projects }) : undefined;
      for (const project of check.projects) {
        const { hasPassed, isCached, durationMs, printed, doubt } = outcomeOf(run, start, check, project);
        const command = supervisor.mask(commandOf(printed ? { ...check, projects: [project] } : check));
        const output = `\`${command}\` ${ending}.\n${withRelativePaths(printed ?? finished.output, place)}`.trim();
        const result: GateResult = {
          project,
          layer: check.layer.name,
          status: hasPassed ? 'passed' : 'failed',
          required: check.layer.required,
          cached: isCached,
          durationMs,
          log,
          output: hasPassed ? undefined : output,
          ...(tests?.has(project) && { tests: tests.get(project) }),
        };
        runs.push({ result, finished, doubt });
      }
    }
    return runs;
  } finally {
    collector.close();
  }
}

/** Takes out of `missing` the words that the command prints. */
async function runCommand(
  script: string,
  missing: Set<string>,
  { place, useCache, only }: RunOptions,
  { supervisor, ...limits }: Limits,
): Promise<TargetRun> {
  const onLine = (line: string): void => {
    for (const word of missing)
      if (new RegExp(`(?<!\\w)${word.replace(/\W/g, '\\$&')}(?!\\w)`).test(line)) missing.delete(word);
  };
  // The variable reaches an Nx that the command starts.
  const env = { ...place.env, ...((useCache !== true || only) && { NX_SKIP_NX_CACHE: 'true' }) };
  const options = { ...place, ...limits, env, onLine: missing.size > 0 ? onLine : undefined };
  const finished = await supervisor.run(shell(script), options);
  return { finished, tasks: succeeded(finished) && missing.size === 0 ? 'passed' : 'unknown' };
}

function runTargets({ workspace }: Session, start: Start, options: RunOptions, limits: Limits): Promise<TargetRun> {
  const { place, useCache, only, skipsDependencies } = options;
  const layers = start.map(({ layer }) => layer);
  const targets = layers.flatMap(({ target }) => target ?? []);
  const allowed = typeof useCache === 'object' ? useCache : useCache ? targets : [];
  const request = {
    targets,
    projects: [...new Set(start.flatMap(({ projects }) => projects))],
    // Nx must not store the pass of a few files as that of all.
    cached: allowed.filter((name) => !only || name !== targets.at(-1)),
    // A plugin may read the layer's variables.
    graphFile: layers.some(({ env }) => Object.keys(env).length > 0) ? undefined : options.graphFile,
    afterBuild: targets.includes('build')
      ? layers.flatMap((layer) => (isStatic(layer) ? [] : (layer.target ?? [])))
      : [],
    skipsDependencies,
  };
  return workspace.runTargets(place, request, limits);
}

interface Outcome extends Pick<GateRun, 'doubt'> {
  hasPassed: boolean;
  isCached: boolean;
  durationMs: number;
  /** What its own task printed, or the tasks that blocked it. */
  printed?: string;
}

function outcomeOf({ finished, tasks }: TargetRun, start: Start, { layer }: LayerCheck, project: string): Outcome {
  if (typeof tasks === 'string') {
    const doubt = tasks === 'unknown' && start.length > 1 ? tasks : undefined;
    return { hasPassed: tasks === 'passed', isCached: false, durationMs: finished.durationMs, doubt };
  }
  const ofLayer = tasks.filter(({ target }) => target === layer.target);
  const own = ofLayer.find((task) => task.project === project);
  const span = Math.max(...ofLayer.map(({ endedAt }) => endedAt)) - Math.min(...ofLayer.map((task) => task.startedAt));
  const durationMs = start.length === 1 ? finished.durationMs : span > 0 ? span : 0;
  if (own) return { ...own, durationMs, printed: own.output };
  const failed = tasks.filter(({ hasPassed }) => !hasPassed);
  const blockers = failed.filter(
    ({ target }) => target === 'build' || !start.some((one) => one.layer.target === target),
  );
  const printed = excerpt(blockers.flatMap(({ output }) => output ?? []).join('\n\n'), 16_000) || undefined;
  // Tests may run in the targets that it depends on.
  const isBlocked = blockers.every(({ target }) => staticTargets.includes(target));
  return { hasPassed: false, isCached: false, durationMs, printed, doubt: isBlocked ? 'blocked' : undefined };
}
