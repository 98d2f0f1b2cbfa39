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
    const targets = batch.filter((check) => !isCommand(check));
    for (const start of options.graphFile ? startsOf(targets) : targets.map((check): Start => [check]))
      runs.push(...(await runOnce(session, start, options)));
    return runs;
  };
  const running = [runTargets(), ...batch.filter(isCommand).map((check) => runOnce(session, [check], options))];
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
  const pair = isPair ? await runOnce(session, [build, last], options) : [];
  if (isPair && pair.every(({ doubt }) => doubt !== 'blocked')) return [...runs, ...pair];
  const alone = await runTogether(session, checks.slice(-1), options);
  return [...runs, ...pair.filter(({ result }) => result.layer === build?.layer.name), ...alone];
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
