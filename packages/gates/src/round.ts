import { gateName, type GateResult, testName } from '#core';
import { allLayers, type LayerCheck } from '#project';
import type { GraphFile } from '#workspace';
import { checkDiskSpace, type Contents, dropCache, type Outputs, warnOfConfinement } from '#worktrees';
import type { GateContext, RunLayer } from './context.js';
import { staticTargets } from './kinds.js';
import { type LayerOptions, settle } from './layer.js';
import { startGateServices, withServices } from './services.js';
import { batchesOf, runTogether } from './together.js';

export interface Round {
  contents: Contents;
  checks: LayerCheck[];
  label: string;
  /** On which files the layers run, where those are not the ones that are being judged. */
  caption?: string;
  useCache: boolean;
  /** The graph of the contents. Without it, each target is a start of Nx, which makes the graph anew. */
  graphFile?: GraphFile;
  /** What earlier layers have left on the same contents. */
  startsWith?: Outputs;
  /** The test files that matter, from the workspace root. A runner may still run more. */
  only?: string[];
  /** A failure that makes the later layers pointless. */
  endsRound: (failure: GateResult) => boolean;
}

/** Runs layers in order in the gate worktree, on these contents and nothing else. `failure` is set-up's or the services'. */
export async function runRound(context: GateContext, round: Round): Promise<GateResult[] | { failure: string }> {
  const { contents, checks, startsWith } = round;
  if (checks.length === 0) return [];
  const { gateSite: site, repository, baseline } = context;
  const prepared = await site.prepare(contents);
  const outcome =
    'failure' in prepared
      ? { failure: prepared.failure.output }
      : await withServices(startGateServices(context), () => {
          startsWith?.putBack();
          const isUntouched = !startsWith && !context.project.settings.services.up;
          const batches = baseline.runsApart ? checks.map((check) => [check]) : batchesOf(checks);
          return runBatches(context, { ...round, tree: prepared.tree, isUntouched }, batches);
        });
  if ('failure' in outcome || outcome.some(({ status }) => status === 'failed'))
    checkDiskSpace([site.worktree.root, repository.commonDirectory]);
  if ('failure' in outcome) return outcome;
  const failures = outcome.flatMap(({ status, output }) => (status === 'failed' && output) || []);
  if (failures.length > 0) await warnOfConfinement(context, site, failures.join('\n'), contents.tree);
  for (const result of outcome) if (result.status === 'flaky') baseline.flaky.add(gateName(result));
  const flakyTests = outcome
    .flatMap(({ tests = [] }) => tests)
    .flatMap((test) => (test.status === 'flaky' && !test.excuse ? testName(test) : []));
  for (const name of flakyTests) baseline.flakyTests.add(name);
  baseline.store.addFlaky(flakyTests);
  return outcome;
}

interface Underway extends Round {
  /** The tree that the worktree shows. */
  tree: string;
  /** Whether it holds nothing but that and what set-up has made. */
  isUntouched: boolean;
  isRerun?: boolean;
}

async function runBatches(context: GateContext, round: Underway, batches: LayerCheck[][]): Promise<GateResult[]> {
  const { gateSite: site } = context;
  const results: GateResult[] = [];
  for (const batch of batches) {
    // A layer such as `eslint --fix` must not mend the work for later layers, since the commit stays as it is.
    if (results.length > 0) await site.worktree.restoreFiles(round.contents.tip);
    const before = results.length === 0 && round.isUntouched ? site.kept : await site.worktree.untracked();
    const reset = (): Promise<void> => site.show(round.contents.head, round.tree, before);
    const layer: RunLayer = (mayUseCache) =>
      runBatch(context, { ...round, useCache: round.useCache && mayUseCache }, batch, reset);
    results.push(...(await withHooks(context, round.contents, batch, layer)(true)));
    if (results.some((result) => result.status === 'failed' && round.endsRound(result))) break;
  }
  return results;
}

async function runBatch(
  context: GateContext,
  round: Underway,
  batch: LayerCheck[],
  reset: () => Promise<void>,
): Promise<GateResult[]> {
  const { gateSite: site, baseline } = context;
  const options: LayerOptions = {
    ...round,
    place: site.place,
    useCache: round.useCache ? cachedTargets(context) : false,
    beforeRerun: reset,
    knownFlaky: () => baseline.store.flaky(),
  };
  const first = await runTogether(context, batch, options);
  const hasEdited = batch.length > 1 && (await site.worktree.restoreFiles(round.contents.tip));
  if (!hasEdited && !first.some(({ doubt }) => doubt === 'unknown')) return settle(context, batch, first, options);

  const cause = hasEdited ? 'One of them changed files of the work' : 'They came to no verdict';
  const names = batch.map(({ layer }) => layer.name).join(', ');
  context.emit({ type: 'notice', text: `  ${names} ran together. ${cause}, so they now run one by one` });
  baseline.runsApart = true;
  // Nx has stored what it made of the changed files as if they were the commit's.
  if (hasEdited) dropCache(site);
  await reset();
  const again = { ...round, isUntouched: false, useCache: round.useCache && !hasEdited, isRerun: !hasEdited };
  return runBatches(
    context,
    again,
    batch.map((check) => [check]),
  );
}

/** Tests read files that nobody declared as their inputs, so only the other targets are taken at their word. */
export function cachedTargets(context: GateContext): string[] {
  const uncached = allLayers(context).flatMap(({ target, cache }) => (cache === false ? target : []));
  return staticTargets.filter((target) => !uncached.includes(target));
}

function withHooks(context: GateContext, contents: Contents, batch: LayerCheck[], layer: RunLayer): RunLayer {
  return context.hooks.reduce<RunLayer>(
    (inner, hooks) => (outerAllows) =>
      hooks.aroundLayer?.(context, contents, batch, (allows) => inner(outerAllows && allows)) ?? inner(outerAllows),
    layer,
  );
}
