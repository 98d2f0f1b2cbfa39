import { gateName, type GateResult, hasPassed, type ReviewerTest, testName, type TestResult } from '#core';
import { listPaths } from '#git';
import { type CheckContext, gatesIn, releaseAll } from '#loop';
import { checksBehind } from '#project';
import { testsIn } from './citations.js';
import { differsOnlyInValues, faultOf, testLimits } from './offered-test.js';
import type { Subject } from './subject.js';
import { runWithFile } from './trial.js';
import type { OfferedTest } from './verdict.generated.js';

/** `why` is a phrase that follows "the test". */
export type Reproduction =
  | { kind: 'reproduced'; test: ReviewerTest }
  | { kind: 'not-reproduced'; why: string }
  /** It was never run. */
  | { kind: 'refused'; why: string };

/** Runs each of a reviewer's tests by itself on the commit, in the gates' worktree. The caller holds the merge lock. */
export async function reproduceAll(
  context: CheckContext,
  subject: Subject,
  offers: OfferedTest[],
): Promise<Map<OfferedTest, Reproduction>> {
  const outcomes = new Map<OfferedTest, Reproduction>();
  if (offers.length === 0) return outcomes;
  const paths = await listPaths(context.repository, subject.commit);
  const around = { paths, worktree: context.agentSite.worktree.root, maskSecrets: context.supervisor.mask.onlyLong };
  const tried: [OfferedTest, Reproduction][] = [];
  for (const offer of offers) {
    const [, same] = tried.find(([{ path, content }]) => path === offer.path && content === offer.content) ?? [];
    const why =
      tried.length < testLimits.perReview ? faultOf(offer, around) : `is beyond the first ${testLimits.perReview}`;
    const known = same ?? (why === undefined ? undefined : { kind: 'refused' as const, why });
    if (known) {
      outcomes.set(offer, known);
      continue;
    }
    // The app of live QA runs in the same worktree.
    await releaseAll(subject.evidence);
    context.emit({ type: 'notice', text: `  Running the reviewer's test ${offer.path}` });
    const outcome = await reproduce(context, subject, offer, tried.length + 1);
    outcomes.set(offer, outcome);
    tried.push([offer, outcome]);
    paths.push(offer.path);
  }
  return outcomes;
}

async function reproduce(
  context: CheckContext,
  { kind, job, base, commit, evidence, attempt, round }: Subject,
  { path, content, control }: OfferedTest,
  number: number,
): Promise<Reproduction> {
  const label = `${job.id}-${attempt}-review-${round}-test-${number}`;
  const trial = { commit, tip: kind === 'story' ? commit : base, path, content, label };
  const layers = evidence.flatMap((one) => one.layers ?? []);
  const reporting = gatesIn(evidence).filter(({ tests }) => tests);
  const narrowed = await runWithFile(context, { ...trial, checks: checksBehind(layers, reporting), only: [path] });
  // An exit code counts only of a whole run, since a narrowed one may fail for its coverage.
  const isSettled = testsOf(narrowed, path).length > 0 || (reporting.length > 0 && control === undefined);
  const results = isSettled ? narrowed : await runWithFile(context, { ...trial, checks: layers });
  if (testsOf(results, path).length > 0) return byResults({ path, content }, results);

  if (control === undefined) return notReproduced('was reported by no gate, and came without a control');
  const failed = results.filter(({ status }) => status === 'failed' || status === 'red-before');
  if (failed.length === 0) return notReproduced('made no gate fail');
  if (!differsOnlyInValues(content, control))
    return notReproduced('does not differ from its control in numbers and booleans alone');
  const checks = checksBehind(layers, failed);
  const withControl = await runWithFile(context, { ...trial, content: control, checks, label: `${label}-control` });
  const gates = failed
    .map(gateName)
    .filter((name) => withControl.some((one) => gateName(one) === name && hasPassed(one)));
  return gates.length > 0
    ? { kind: 'reproduced', test: { path, content, control, names: [], gates } }
    : notReproduced('fails, but so does its control, so it may not even load');
}

function byResults({ path, content }: OfferedTest, results: GateResult[]): Reproduction {
  const failuresIn = (gates: GateResult[]): TestResult[] =>
    testsOf(gates, path).filter(({ name, status }) => name !== '' && status === 'failed');
  const names = [...new Set(failuresIn(results).map(testName))];
  const gates = results.filter((gate) => failuresIn([gate]).length > 0).map(gateName);
  if (names.length > 0) return { kind: 'reproduced', test: { path, content, names, gates } };
  const has = (wanted: TestResult['status']): boolean => testsOf(results, path).some(({ status }) => status === wanted);
  if (has('failed')) return notReproduced('could not be loaded');
  return notReproduced(has('flaky') ? 'failed once, and then passed' : has('passed') ? 'passed' : 'was skipped');
}

function testsOf(gates: GateResult[], path: string): TestResult[] {
  return testsIn(gates).filter(({ file }) => file === path);
}

function notReproduced(why: string): Reproduction {
  return { kind: 'not-reproduced', why };
}
