import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { GateResult } from '#core';
import { type Finished, shell, succeeded, whyItEnded } from '#process';
import { commandOf, type LayerCheck, logPath, type Session } from '#project';
import { collectResults } from '#results';
import type { Place, TargetRun } from '#workspace';

export interface RunOptions {
  place: Place;
  /** The start of the log's name. */
  label: string;
  useCache: boolean;
  /** The test files that matter, from the workspace root. A runner may still run more. */
  only?: string[];
  onEnd?: (finished: Finished) => void;
}

/** With paths relative to the worktree, the output means the same in the agent's worktree and in the user's checkout. */
export function withRelativePaths(output: string, { cwd }: Place): string {
  return output.replaceAll(`${pathToFileURL(cwd).href}/`, '').replaceAll(cwd + sep, '');
}

export async function runOnce(
  session: Session,
  check: LayerCheck,
  { place, label, only, onEnd, ...options }: RunOptions,
): Promise<GateResult[]> {
  const { supervisor, signal, workspace } = session;
  const { layer, projects, expected = [] } = check;
  const log = logPath(session, `${label}-${layer.name.slice(0, 40)}.log`);
  const limits = { supervisor, signal, timeoutSeconds: layer.timeoutSeconds, log: join(workspace.root, log) };
  // Nx must not store the pass of a few files as that of all.
  const useCache = options.useCache && !only;
  // The variable reaches an Nx that a command starts.
  const where = { ...place, env: { ...place.env, ...layer.env, ...(!useCache && { NX_SKIP_NX_CACHE: 'true' }) } };
  session.emit({ type: 'gate-started', layer: layer.name, projects });
  const missing = new Set(expected);
  const onLine = (line: string): void => {
    for (const word of missing)
      if (new RegExp(`(?<!\\w)${word.replace(/\W/g, '\\$&')}(?!\\w)`).test(line)) missing.delete(word);
  };
  const asRun = (finished: Finished): TargetRun => ({
    finished,
    passed: new Set(succeeded(finished) && missing.size === 0 ? projects : []),
    cached: new Set(),
  });
  const collector = collectResults({
    place: where,
    graph: check.graph ?? workspace.graph,
    projects,
    target: layer.target,
    command: layer.command,
    results: layer.results,
    only,
    runId: supervisor.id,
    clean: (text) => withRelativePaths(supervisor.mask(text), place),
    warn: (text) => session.emit({ type: 'warning', text: supervisor.mask(text) }),
  });
  const running =
    layer.target === undefined
      ? supervisor
          .run(shell(collector.script(layer.command)), {
            ...collector.place,
            ...limits,
            onLine: missing.size > 0 ? onLine : undefined,
          })
          .then(asRun)
      : workspace.runTarget(collector.place, { target: layer.target, projects, useCache }, limits);
  const { finished, passed, cached, tests } = await running
    .then(async (run) => ({ ...run, tests: await collector.read() }))
    .finally(() => collector.close());
  signal.throwIfAborted();
  onEnd?.(finished);
  const ending =
    succeeded(finished) && missing.size > 0 ? `did not print ${[...missing].join(', ')}` : whyItEnded(finished);
  const output =
    `\`${supervisor.mask(commandOf(check))}\` ${ending}.\n${withRelativePaths(finished.output, place)}`.trim();
  return projects.map((project) => ({
    project,
    layer: layer.name,
    status: passed.has(project) ? 'passed' : 'failed',
    required: layer.required,
    cached: cached.has(project),
    durationMs: finished.durationMs,
    log,
    output: passed.has(project) ? undefined : output,
    ...(tests.has(project) && { tests: tests.get(project) }),
  }));
}
