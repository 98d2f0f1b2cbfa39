import type { GateResult } from '#core';
import { cachedTargets, graphOfVariant, runInOrder, startGateServices, withQuarantine, withServices } from '#gates';
import { type Candidate, type CheckContext, gatesIn } from '#loop';
import { checkOf, type LayerCheck } from '#project';
import { checkDiskSpace } from '#worktrees';

export type Trial =
  /** `isPrepared`: whether the layers before it passed. */
  | { kind: 'ran'; result: GateResult; isPrepared: boolean }
  /** It never came to a verdict. */
  | { kind: 'broken'; output: string };

interface Subject {
  tree: string;
  earlier: LayerCheck[];
  check: LayerCheck;
  label: string;
  only?: string[];
}

/**
 * Runs one project's check on a tree, after the layers whose files it may need. Unlike a round of gates it tells no one
 * and repeats nothing.
 */
export async function runTrial(
  context: CheckContext,
  { commit, tip, survey, evidence }: Candidate,
  { tree, earlier, check, label, only }: Subject,
): Promise<Trial> {
  const { gateSite: site, repository } = context;
  const prepared = await site.prepare({ head: commit, tree, tip });
  const options = {
    place: site.place,
    label,
    only,
    useCache: evidence.some(({ isCacheSafe }) => isCacheSafe) && cachedTargets(context),
    graphFile: tree === tip ? undefined : graphOfVariant(context, survey),
  };
  const outcome =
    'failure' in prepared
      ? { failure: prepared.failure.output }
      : await withServices(startGateServices(context), async (): Promise<Trial> => {
          const preparation = await runInOrder(context, limited(earlier, check, gatesIn(evidence)), options);
          const { result, finished: end } = preparation.pop() ?? {};
          // Nx exits 0 when there is no such target, and a shell 126 or 127 when there is no such program.
          const codes = check.layer.target === undefined ? [126, 127] : [0, 126, 127];
          if (
            !result ||
            (result.status === 'failed' && (end?.ending !== 'exited' || codes.includes(end.exitCode ?? 0)))
          )
            return { kind: 'broken', output: result?.output ?? '' };
          const { quarantine } = context.project.settings;
          const judged = withQuarantine({ result, testsDecide: !check.expected?.length }, quarantine).result;
          return {
            kind: 'ran',
            result: judged,
            isPrepared: preparation.every((run) => run.result.status === 'passed'),
          };
        });
  checkDiskSpace([site.worktree.root, repository.commonDirectory]);
  return 'failure' in outcome ? { kind: 'broken', output: outcome.failure } : outcome;
}

/** The test of a change that ends a hang hangs on the old code, and would hold up every task for the layer's whole limit. */
function limited(earlier: LayerCheck[], check: LayerCheck, gates: GateResult[]): LayerCheck[] {
  const { durationMs = 0 } = gates.find((gate) => checkOf([check], gate)) ?? {};
  const timeoutSeconds = Math.min(check.layer.timeoutSeconds, Math.ceil(Math.max(120, durationMs / 100)));
  return [...earlier, { ...check, layer: { ...check.layer, timeoutSeconds } }];
}
