import { posix } from 'node:path';
import { gateName, type GateResult } from '#core';
import { runRound, verifiedTasks } from '#gates';
import { editTree, type TreeEdit } from '#git';
import { isTestFile } from '#guards';
import type { Candidate, CheckContext } from '#loop';
import { checkOf, checksBehind, type LayerCheck, ownCheck } from '#project';

/**
 * The verifications, of this task or of a finished one, that pass only thanks to what the attempt did to their fixtures,
 * helpers or tests. Each result is the failure with those files as they were.
 */
export async function passingOnlyWithChange(
  context: CheckContext,
  { commit, tip, label }: Candidate,
  checks: LayerCheck[],
  originals: TreeEdit[][],
): Promise<GateResult[]> {
  const [changed] = originals;
  if (!changed) return [];
  const own = checks.filter(({ expected }) => expected);
  const finished = (await finishedVerifications(context, tip, changed)).filter(
    ({ layer }) => !own.some((check) => check.layer.command === layer.command),
  );
  const all = [...checks, ...finished];

  const failuresAmong = async (tree: string, some: LayerCheck[], name: string): Promise<GateResult[]> => {
    const contents = { head: commit, tree, tip };
    const round = { contents, checks: some, label: `${label}-${name}`, useCache: false, endsRound: () => false };
    const results = await runRound(context, round);
    const verifications = some.filter(({ expected }) => expected);
    if ('failure' in results) return verifications.flatMap((check) => unstarted(check, results.failure));
    return results.filter((result) => result.status === 'failed' && checkOf(verifications, result));
  };
  const failuresOn = async (tree: string, some: LayerCheck[], name: string): Promise<GateResult[]> => {
    const alone = await failuresAmong(tree, some, name);
    // It may only lack what a layer leaves, such as a build.
    const withLayers = checksBehind(all, alone);
    return withLayers.length > alone.length ? failuresAmong(tree, withLayers, name) : alone;
  };

  let suspects = [...own, ...finished];
  let first: GateResult[] | undefined;
  for (const edits of originals) {
    const tree = await editTree(context.repository, commit, edits);
    const failures = await failuresOn(tree, suspects, first ? 'stand-ins' : 'originals');
    suspects = suspects.filter((check) => failures.some((failure) => checkOf([check], failure)));
    first ??= failures;
  }
  const failAnyway = (await failuresOn(commit, suspects, 'changed')).map(gateName);
  return (first ?? []).filter((failure) => checkOf(suspects, failure) && !failAnyway.includes(gateName(failure)));
}

/** Nearly every task edits a test file, so that alone reruns only the commands that name it. */
async function finishedVerifications(context: CheckContext, tip: string, changed: TreeEdit[]): Promise<LayerCheck[]> {
  const mayRead = (command: string): boolean =>
    changed.some(({ path }) => !isTestFile(path) || command.includes(posix.basename(path)));
  const { graph } = context.baseline.survey;
  const tasks = await verifiedTasks(context, tip, { graph, paths: changed.map(({ path }) => path) });
  const finished = tasks.filter(({ task }) => task.status === 'done' && mayRead(task.verification.command));
  const byCommand = new Map(finished.map((one) => [one.task.verification.command, one]));
  return [...byCommand.values()].flatMap(({ project, task }) => ownCheck({ ...context, project }, task));
}

function unstarted({ layer, projects }: LayerCheck, output: string): GateResult[] {
  const failure = {
    layer: layer.name,
    status: 'failed',
    required: true,
    cached: false,
    durationMs: 0,
    log: '',
  } as const;
  return projects.map((project) => ({ ...failure, project, output }));
}
