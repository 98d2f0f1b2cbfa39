import { failingTests, gateName, gateRejection, type GateResult, hasPassed, type Rejection } from '#core';
import {
  excuseOld,
  excuseOlderThanLandedWork,
  isSetUpForProof,
  mustPass,
  resultsAt,
  runRound,
  tryOnTip,
  withJudged,
} from '#gates';
import { type Candidate, type CheckContext, isPlainMerge } from '#loop';
import { saveOutputs } from '#worktrees';

export interface GateVerdict {
  gates: GateResult[];
  /** The failures that the rejection is for. */
  blamed: GateResult[];
  rejection?: Rejection;
}

type Round = Omit<Parameters<typeof runRound>[1], 'contents' | 'endsRound'> & { tree: string };

const mostRounds = 3;

/** Judges a commit. Tests that turn out to fail without its change too give it another round, and cost it no attempt. */
export async function judgeCommit(
  context: CheckContext,
  candidate: Candidate,
  options: Omit<Round, 'tree'>,
): Promise<GateVerdict> {
  const { commit, tip } = candidate;
  const round = { ...options, tree: commit };
  for (let rounds = 1; ; rounds++) {
    const verdict = await judgeRound(context, candidate, round);
    const mayBeFlaky = verdict.blamed.length > 0 && !isPlainMerge(candidate);
    const onTip = mayBeFlaky ? await tryOnTip(context, tip, verdict.blamed, round.checks) : 'steady';
    if (onTip === 'steady') return verdict;
    if (onTip === 'flaky' && rounds < mostRounds) continue;

    for (const failure of verdict.blamed) context.baseline.results.delete(gateName(failure));
    const before = await resultsAt(context, tip, verdict.blamed, round.checks, 'Checking the branch as it is');
    const last = await judgeRound(context, candidate, round);
    const isRed = (failure: GateResult): boolean =>
      before.some((result) => gateName(result) === gateName(failure) && failingTests(result).length > 0);
    if (!last.rejection || last.blamed.length === 0 || !last.blamed.every(isRed)) return last;
    const summary = `${last.rejection.summary} It now fails without the change too, so no attempt is spent.`;
    return { ...last, rejection: { ...last.rejection, summary, isFree: true } };
  }
}

/** Runs layers for a candidate, and excuses what was red before it. */
export async function judgeRound(context: CheckContext, candidate: Candidate, round: Round): Promise<GateVerdict> {
  const { commit, tip, survey, provesSince } = candidate;
  const { checks, tree } = round;
  const { baseline } = context;
  // Nothing can excuse the failure of a gate that is known to pass on the tip. A merge has two sides that may.
  const onTip = baseline.tip === tip && !candidate.job.merges ? [...baseline.results.values()] : [];
  const green = new Set(onTip.filter(hasPassed).map(gateName));
  const isBinding = (result: GateResult): boolean =>
    green.has(gateName(result)) || mustPass(context, survey.graph, checks, result);
  const results = await runRound(context, { ...round, contents: { head: commit, tree, tip }, endsRound: isBinding });
  if ('failure' in results) {
    const rejection = { kind: 'gate', summary: 'The gates could not be started.', detail: results.failure } as const;
    return { gates: [], blamed: [], rejection };
  }
  const failures = results.filter(({ status }) => status === 'failed');
  const binding = failures.filter(isBinding);
  const isLost = binding.length > 0;
  const isShown = provesSince && tree === commit && !isLost && (await isSetUpForProof(context, commit, provesSince));
  const outputs = isShown ? await saveOutputs(context.gateSite) : undefined;
  // Work that is lost anyway is not worth a run on the tip.
  const excusable = failures.filter(
    (failure) => !isLost || (!isBinding(failure) && baseline.results.has(gateName(failure))),
  );
  // What the merge itself breaks is red in its stand-in for the tip too, so only its two sides can excuse a failure.
  const judged = await excuseOld(context, { earlier: candidate.job.merges?.ours ?? tip, commit }, excusable, checks);
  const old = excusable.filter((_, index) => !isLost && judged[index]?.status === 'red-before');
  const gates = withJudged(results, [...judged, ...(await excuseOlderThanLandedWork(context, commit, old, checks))]);
  // A failure is old to the final proof only if it is older than all the work that has landed.
  if (outputs) baseline.shown = { commit, checks, gates: tip === provesSince ? gates : results, outputs };
  const blamed = isLost ? binding : gates.filter(({ status }) => status === 'failed');
  if (blamed.length > 0) return { gates, blamed, rejection: gateRejection(blamed) };
  if (gates.length === 0 || gates.some((gate) => hasPassed(gate) || gate.tests?.some(hasPassed)))
    return { gates, blamed };
  const summary = 'No gate passed, so nothing shows that the work is right.';
  return { gates, blamed, rejection: { ...gateRejection(failures), summary } };
}
