import { failingTests, few, gateName, hasPassed, testName, type TestResult } from '#core';
import { testsBefore } from '#gates';
import { pathsOf } from '#git';
import { type Comparison, isTestFile } from '#guards';
import { render } from '#inputs';
import { type Candidate, type Check, type CheckContext, contestIn, type Evidence, gatesIn } from '#loop';
import { progressOf } from '#state';
import { compareWithTip } from './comparison.js';
import { type Layer, planLayers } from './layers.js';
import { findNewTests, type NewTest } from './new-tests.js';
import { findRed, type Findings } from './red.js';
import { type Cause, explain, refusal } from './refusal.js';
import { tddFor } from './scope.js';
import { codeAmong, oldCodeTrees } from './trees.js';
import { tryVerification } from './verification.js';

// Names in the record and the reviewer's prompt.
const mostNames = 20;

/** Tries the attempt's new tests and the task's verification on the old code. What fails there proves the task. */
export const oldCode = {
  phase: 'commit',
  step: 'tdd',
  run: tryOnOldCode,
  instruct: ({ project }, job) => (tddFor(project, job) === 'required' ? { tdd: render('tdd') } : {}),
} satisfies Check;

async function tryOnOldCode(candidate: Candidate, context: CheckContext): Promise<Evidence> {
  const { job, tip, evidence } = candidate;
  // It has landed only because the checks that failed on the tip pass.
  if (job.repairsSince !== undefined) return { status: 'passed', shows: { provenBy: ['the final proof'] } };
  const layers = await planLayers(context, candidate);
  const comparison = await compareWithTip(context, candidate, layers);
  const { tests, passedOver } = await findNewTests(comparison);
  const rule = tddFor(context.project, job);
  const hasWork = tests.length > 0 || job.verification !== undefined || rule === 'required';
  const code = hasWork ? await codeAmong(context, comparison, layers) : [];
  // The word alone exempts nothing, or any attempt could say it.
  const hasOwnCheck = job.verification !== undefined || job.fieldRequirements.length > 0;
  const isDoneAlready = progressOf(context, job).work?.alreadyDone === true && hasOwnCheck && code.length === 0;
  const isRequired = rule === 'required' && !isDoneAlready;

  const checks = evidence.flatMap((one) => one.layers ?? []);
  const before = await testsBefore(context, tip, checks);
  const lack: Cause = tests.length === 0 ? { kind: 'no-test', passedOver } : { kind: 'no-code' };
  const { red, passing, doubt } =
    tests.length > 0 && code.length > 0
      ? await tryTests(context, candidate, { comparison, layers, tests, code, before })
      : { red: [], passing: [], doubt: lack };
  const [first] = red;
  if (isRequired && !first) return { status: 'failed', rejection: refusal(job, doubt, tests) };
  const proof = first && {
    tests: red.flatMap(({ files }) => files),
    layer: gateName(first.result),
    log: first.result.log,
  };
  context.emit({
    type: 'proofs-gathered',
    task: job,
    tdd: proof && isRequired ? { status: 'proven', ...proof } : { status: rule === 'opted-out' ? rule : 'off' },
  });
  if (proof && isRequired) context.emit({ type: 'notice', text: `  ✔ TDD: ${proof.layer} needs the change to pass` });

  const verification = await tryVerification(context, candidate, { comparison, layers, code });
  const failing = [
    ...red.flatMap((one) => (one.failing.length > 0 ? one.failing : `${gateName(one.result)} with ${few(one.files)}`)),
    ...mendedTests(candidate, before),
    ...(verification?.outcome === 'fails' ? [verification.name] : []),
  ];
  const summary = [
    failing.length > 0 && `Without the change, these fail: ${few(failing, mostNames)}.`,
    passing.length > 0 && `These new tests pass without the change too: ${few(passing, mostNames)}.`,
    !first && passing.length === 0 && tests.length > 0 && explain(doubt)[0],
    verification &&
      verification.outcome !== 'fails' &&
      `The ${verification.name} ${verification.outcome} without the change.`,
    failing.length === 0 && 'No check is known to fail without the change.',
  ];
  const shows = {
    tddProof: isRequired,
    ...(failing.length > 0 && { provenBy: [...new Set(failing)].slice(0, mostNames) }),
  };
  return { status: 'passed', summary: summary.filter(Boolean).join(' '), shows };
}

async function tryTests(
  context: CheckContext,
  candidate: Candidate,
  found: { comparison: Comparison; layers: Layer[]; tests: NewTest[]; code: string[]; before: TestResult[] },
): Promise<Findings> {
  const { comparison, layers, tests, code } = found;
  context.emit({ type: 'notice', text: '  Running the new tests on the old code' });
  const trees = await oldCodeTrees(context, candidate, comparison, { code, tests });
  const before = { tests: found.before, files: [...(await comparison.before.paths())].filter(isTestFile) };
  return findRed(context, { candidate, layers, tests, trees, before });
}

/** The tests that failed on the tip, and pass now as they were written. */
function mendedTests({ evidence, changes }: Candidate, before: TestResult[]): string[] {
  // It may be a fixture that was mended.
  if (contestIn(evidence)?.withOriginals) return [];
  const changed = new Set(pathsOf(changes));
  const failed = new Set(failingTests({ tests: before }).map(testName));
  const passedBefore = new Set(before.filter(hasPassed).map(testName));
  return gatesIn(evidence)
    .flatMap(({ tests = [] }) => tests)
    .filter((test) => test.status === 'passed' && !test.excuse && !changed.has(test.file))
    .filter((test) => (failed.has(testName(test)) || failed.has(test.file)) && !passedBefore.has(testName(test)))
    .map(testName);
}
