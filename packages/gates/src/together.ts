import { join } from 'node:path';
import type { LayerCheck, Session } from '#project';
import { type GateRun, runOnce, type RunOptions, type Start } from './run-once.js';

/** The checks in their order, with neighbours together that are of one nested list, or of the default layers. */
export function batchesOf(checks: LayerCheck[]): LayerCheck[][] {
  const batches: LayerCheck[][] = [];
  for (const check of checks) {
    const last = batches.at(-1);
    if (check.layer.group !== undefined && last?.[0]?.layer.group === check.layer.group) last.push(check);
    else batches.push([check]);
  }
  return batches;
}

/** Runs a batch once: its commands side by side, and beside them its targets, in as few starts of Nx as they can share. */
export async function runTogether(session: Session, batch: LayerCheck[], options: RunOptions): Promise<GateRun[]> {
  const isCommand = ({ layer }: LayerCheck): boolean => layer.target === undefined;
  // One after the other, since each start of Nx leaves its record in the same file.
  const runTargets = async (): Promise<GateRun[]> => {
    const runs: GateRun[] = [];
    const rank = ({ layer }: LayerCheck): number => (layer.target === 'build' ? 0 : 1);
    const targets = batch.filter((check) => !isCommand(check)).sort((a, b) => rank(a) - rank(b));
    for (const start of options.graphFile ? startsOf(targets) : targets.map((check): Start => [check]))
      runs.push(...(await runOnce(session, start, options)));
    return runs;
  };
  // An Nx that a command starts must not write over the graph or the record of one beside it.
  const runCommand = (check: LayerCheck, index: number): Promise<GateRun[]> => {
    const { env } = options.place;
    const data = batch.length > 1 ? env.NX_WORKSPACE_DATA_DIRECTORY : undefined;
    const own = data && session.workspace.nxApart(join(data, `command-${index}`));
    return runOnce(session, [check], { ...options, place: { ...options.place, env: { ...env, ...own } } });
  };
  const running = [runTargets(), ...batch.filter(isCommand).map(runCommand)];
  // No process may outlive the batch, even where another has thrown.
  await Promise.allSettled(running);
  const place = ({ result }: GateRun): number => batch.findIndex(({ layer }) => layer.name === result.layer);
  return (await Promise.all(running)).flat().sort((a, b) => place(a) - place(b));
}

/** Runs each check once, and the last after all the others. It shares its start only with a build, for which it then waits. */
export async function runInOrder(session: Session, checks: LayerCheck[], options: RunOptions): Promise<GateRun[]> {
  const [build, last] = checks.slice(-2);
  const isPair = options.graphFile && build?.layer.target === 'build' && last?.layer.target && canShare([build, last]);
  const runs: GateRun[] = [];
  for (const check of checks.slice(0, isPair ? -2 : -1))
    runs.push(...(await runOnce(session, [check], { ...options, only: undefined })));
  if (isPair) {
    const { timeoutSeconds } = last.layer;
    const pair = await runOnce(session, [{ ...build, layer: { ...build.layer, timeoutSeconds } }, last], options);
    if (pair.every(({ doubt }) => !doubt)) return [...runs, ...pair];
    const hasVerdict = pair.every(({ doubt }) => doubt !== 'unknown');
    const builds = pair.filter(({ result }) => result.layer === build.layer.name);
    runs.push(...(hasVerdict ? builds : await runOnce(session, [build], { ...options, only: undefined })));
  }
  return [...runs, ...(await runTogether(session, checks.slice(-1), options))];
}

function startsOf(targets: LayerCheck[]): Start[] {
  const starts: Start[] = [];
  for (const check of targets) {
    const shared = starts.find((start) => canShare([...start, check]));
    if (shared) shared.push(check);
    else starts.push([check]);
  }
  return starts;
}

/** A start has one set of variables and one reader of results, and Nx runs each of its targets for each of its projects. */
function canShare(checks: LayerCheck[]): boolean {
  const all = [...new Set(checks.flatMap(({ projects }) => projects))];
  return (
    new Set(checks.map(({ layer }) => layer.target)).size === checks.length &&
    checks.every(
      ({ layer: { target = '', env, results }, projects, graph }) =>
        Object.keys(env).length === 0 &&
        results === undefined &&
        all.every((name) => projects.includes(name) || graph?.get(name)?.targets[target] === undefined),
    )
  );
}
