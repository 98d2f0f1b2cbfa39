import { failingTests, hasPassed, testName } from '#core';
import { findReach, isTestFile } from '#guards';
import { type Candidate, type CheckContext, gatesIn } from '#loop';
import { checkOf, ownCheck } from '#project';
import type { Subject } from './subject.js';
import { withOldCode } from './trees.js';
import { runTrial } from './trial.js';

/** What the task's own command does on the old code. Undefined where the task has none. */
export async function tryVerification(
  context: CheckContext,
  candidate: Candidate,
  { comparison, layers, code }: Subject,
): Promise<{ name: string; outcome: 'fails' | 'passes' | 'comes to no verdict' } | undefined> {
  const [check] = ownCheck(context, candidate.job);
  const result = check && gatesIn(candidate.evidence).find((gate) => checkOf([check], gate));
  if (!check || !result) return undefined;
  const { name, command = '' } = check.layer;
  if (candidate.paths.length === 0) return { name, outcome: 'passes' };
  // A script of the check's own that is missing would fail it whatever the code does.
  const { files } = await findReach(comparison.after, [{ command, cwd: '.' }]);
  const undone = code.filter((path) => !files.has(path));
  // A task that changes no code, but adds a dependency or a target, is tried on the tip as it is.
  const mayRunNewFiles = code.length > 0 || candidate.paths.some((path) => files.has(path) || isTestFile(path));
  const tree = mayRunNewFiles ? await withOldCode(context, candidate, undone) : candidate.tip;
  const earlier = layers.filter(({ kind, expected }) => kind !== 'tests' && !expected);
  const trial = await runTrial(context, candidate, { tree, earlier, check, label: `${candidate.label}-old-code` });
  if (trial.kind === 'ran' && hasPassed(trial.result)) return { name, outcome: 'passes' };
  const failing = trial.kind === 'ran' ? failingTests(trial.result).map(testName) : [];
  const flaky = context.baseline.store.flaky();
  const isByChance = result.status === 'flaky' || (failing.length > 0 && failing.every((one) => flaky.has(one)));
  const isSure = trial.kind === 'ran' && trial.isPrepared && !isByChance;
  return { name, outcome: isSure ? 'fails' : 'comes to no verdict' };
}
