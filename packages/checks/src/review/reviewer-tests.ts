import { decodeLossy } from '#config';
import { gateName, hasPassed, listed, type Review, type ReviewerTest, testName } from '#core';
import { readFiles } from '#git';
import { type Candidate, type Check, type CheckContext, type Evidence, gatesIn, passedUnless } from '#loop';
import { checksBehind } from '#project';
import { progressOf } from '#state';
import { passedTests, testsIn } from './citations.js';
import { runWithFile } from './trial.js';

/** A test that reproduced a finding must pass as it was written. Only a reviewer can say otherwise, whatever `mayChange` does. */
export const reviewerTestsPass = { phase: 'commit', run: checkReviewerTests } satisfies Check;

async function checkReviewerTests(candidate: Candidate, context: CheckContext): Promise<Evidence> {
  const { reviewerTests = [] } = progressOf(context, candidate.job);
  if (reviewerTests.length === 0) return { status: 'skipped' };
  const texts = await textsIn(context, candidate, reviewerTests);
  const weakenings: { path: string; reason: string }[] = [];
  const failures: string[] = [];
  for (const test of reviewerTests) {
    const contest = (what: string): void =>
      void weakenings.push({ path: test.path, reason: `is a reviewer's test, and ${what}` });
    const text = texts.get(test.path);
    const unmet = unmetIn(candidate, test);
    if (text === undefined) contest('was removed');
    else if (!isSameText(text, test.content))
      contest(unmet.length > 0 ? `was changed so that this no longer passes: ${unmet.join(', ')}` : 'was changed');
    else if (unmet.length > 0) failures.push(...unmet);
    else if (!(await isSeenToRun(context, candidate, test)))
      contest('may no longer run, since its copy that expects the fault still passes');
  }
  if (failures.length > 0) {
    const summary = `A reviewer's test has not passed: ${failures[0]}.`;
    const detail = `These come from a reviewer, and must run and pass:\n${listed(failures.map((name) => withMessage(candidate, name)))}`;
    return passedUnless({ kind: 'gate', summary, detail });
  }
  if (weakenings.length > 0) return { status: 'contested', contest: { weakenings } };
  return { status: 'passed', summary: "a reviewer's failing tests now pass unchanged" };
}

/** What stands after a review. A test whose change it has approved is held to its new text, and one that may go is let go. */
export async function standingAfter(
  context: CheckContext,
  candidate: Candidate,
  { contested }: Review,
  reproduced: ReviewerTest[],
): Promise<ReviewerTest[]> {
  const { reviewerTests = [] } = progressOf(context, candidate.job);
  const texts = await textsIn(context, candidate, reviewerTests);
  const passed = passedTests(testsIn(gatesIn(candidate.evidence)));
  const kept = reviewerTests.flatMap((test) => {
    const { path, names, gates } = test;
    if (reproduced.some((other) => other.path === path)) return [];
    const rulings = contested.filter((ruling) => ruling.path === path);
    if (rulings.length === 0 || rulings.some(({ approved }) => !approved)) return test;
    const content = texts.get(path);
    return content === undefined ? [] : { path, content, gates, names: names.filter((name) => passed.has(name)) };
  });
  return [...kept, ...reproduced];
}

/** Of the tests that failed, or else of the gates, those that have not passed now. */
function unmetIn({ evidence }: Candidate, { path, names, gates, control }: ReviewerTest): string[] {
  const results = gatesIn(evidence);
  const passed = passedTests(testsIn(results));
  if (control === undefined) return names.filter((name) => !passed.has(name));
  return gates
    .filter((name) => !results.some((result) => gateName(result) === name && hasPassed(result)))
    .map((name) => `${path} in ${name}`);
}

/** An exit code does not say what ran. If the test does and the fault is gone, its control fails. */
async function isSeenToRun(
  context: CheckContext,
  { commit, tip, label, evidence }: Candidate,
  { path, control, gates }: ReviewerTest,
): Promise<boolean> {
  if (control === undefined) return true;
  const layers = evidence.flatMap((one) => one.layers ?? []);
  const checks = checksBehind(
    layers,
    gatesIn(evidence).filter((gate) => gates.includes(gateName(gate))),
  );
  context.emit({ type: 'notice', text: `  Running a copy of ${path} that expects the fault, and should fail` });
  const results = await runWithFile(context, {
    commit,
    tip,
    path,
    content: control,
    checks,
    label: `${label}-control`,
  });
  return results.some((result) => gates.includes(gateName(result)) && !hasPassed(result));
}

function withMessage({ evidence }: Candidate, name: string): string {
  const { message } = testsIn(gatesIn(evidence)).find((test) => testName(test) === name && test.message) ?? {};
  return message ? `${name}\n${message}`.replaceAll('\n', '\n  ') : name;
}

async function textsIn(
  { repository }: CheckContext,
  { commit }: Candidate,
  tests: ReviewerTest[],
): Promise<Map<string, string>> {
  const files = await readFiles(
    repository,
    commit,
    tests.map(({ path }) => path),
  );
  return new Map([...files].map(([path, bytes]) => [path, decodeLossy(bytes)]));
}

/** Git may convert line ends. */
function isSameText(one: string, other: string): boolean {
  return one.replaceAll('\r\n', '\n').trimEnd() === other.replaceAll('\r\n', '\n').trimEnd();
}
