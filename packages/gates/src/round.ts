import type { Layer } from '#config';
import { gateName, type GateResult, testName } from '#core';
import type { LayerCheck } from '#project';
import { checkDiskSpace, type Contents, type Outputs, warnOfConfinement } from '#worktrees';
import type { GateContext, RunLayer } from './context.js';
import { runLayer } from './layer.js';
import { startGateServices, withServices } from './services.js';

export interface Round {
  contents: Contents;
  checks: LayerCheck[];
  label: string;
  useCache: boolean;
  /** What earlier layers have left on the same contents. */
  startsWith?: Outputs;
  /** The test files that matter, from the workspace root. A runner may still run more. */
  only?: string[];
  /** A failure that makes the later layers pointless. */
  endsRound: (failure: GateResult) => boolean;
}

/** Whether a layer is known to run no tests. */
export function isStatic({ target = '' }: Layer): boolean {
  return ['build', 'lint', 'typecheck'].includes(target);
}

/** Tests read files that nobody declared as their inputs, so only the other targets are taken at their word. */
function isCacheable(layer: Layer): boolean {
  return layer.cache !== false && isStatic(layer);
}

/** Runs layers in order in the gate worktree, on these contents and nothing else. `failure` is set-up's or the services'. */
export async function runRound(
  context: GateContext,
  { contents, checks, label, useCache, startsWith, only, endsRound }: Round,
): Promise<GateResult[] | { failure: string }> {
  if (checks.length === 0) return [];
  const { gateSite: site, repository, baseline } = context;
  const prepared = await site.prepare(contents);
  const outcome =
    'failure' in prepared
      ? { failure: prepared.failure.output }
      : await withServices(startGateServices(context), async () => {
          const results: GateResult[] = [];
          startsWith?.putBack();
          for (const check of checks) {
            // A layer such as `eslint --fix` must not mend the work for later layers, since the commit stays as it is.
            if (results.length > 0) await site.worktree.restoreFiles(contents.tip);
            const before =
              results.length > 0 || startsWith || context.project.settings.services.up
                ? await site.worktree.untracked()
                : site.kept;
            const beforeRerun = (): Promise<void> => site.show(contents.head, prepared.tree, before);
            const layer = (mayUseCache: boolean): Promise<GateResult[]> =>
              runLayer(context, check, {
                place: site.place,
                label,
                useCache: useCache && mayUseCache && isCacheable(check.layer),
                only,
                beforeRerun,
                knownFlaky: () => baseline.store.flaky(),
              });
            results.push(...(await withHooks(context, contents, check, layer)(true)));
            if (results.some((result) => result.status === 'failed' && endsRound(result))) break;
          }
          return results;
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

function withHooks(context: GateContext, contents: Contents, check: LayerCheck, layer: RunLayer): RunLayer {
  return context.hooks.reduce<RunLayer>(
    (inner, hooks) => (outerAllows) =>
      hooks.aroundLayer?.(context, contents, check, (allows) => inner(outerAllows && allows)) ?? inner(outerAllows),
    layer,
  );
}
