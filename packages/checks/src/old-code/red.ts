import { few, gateName, type GateResult, hasPassed, type TddProof, testName, type TestResult, titleOf } from '#core';
import { isTestFile } from '#guards';
import type { Candidate, CheckContext } from '#loop';
import { type Layer, mayRunTests, testsFor } from './layers.js';
import type { NewTest } from './new-tests.js';
import type { Subject } from './subject.js';
import { oldCodeTrees, type Trees } from './trees.js';
import { runTrial, type Trial } from './trial.js';

interface Search {
  candidate: Candidate;
  layers: Layer[];
  tests: NewTest[];
  trees: Trees;
  /** The tests that ran on the tip, and all its test files. */
  before: { tests: TestResult[]; files: string[] };
}

/** A gate that fails on the old code because of new tests. */
export interface Red {
  kind: 'red';
  result: GateResult;
  files: string[];
  /** The full names of those that fail. Empty where only the exit code is known. */
  failing: string[];
}

export type NoRed =
  | { kind: 'no-test'; passedOver: string[] }
  | { kind: 'no-code' }
  | { kind: 'no-layer' }
  | { kind: 'green'; gates: string[] }
  | { kind: 'broken' | 'red-anyway' | 'not-tests' | 'flaky'; gate: string; output: string };

export interface Findings {
  red: Red[];
  /** Why there is none. */
  doubt: NoRed;
  /** The full names of the new tests that pass on the old code too. */
  passing: string[];
}

/** Runs on the old code each layer that has run new tests, and goes by their names where it has reported them. */
export async function findRed(
  context: CheckContext,
  candidate: Candidate,
  subject: Subject,
  testsBefore: TestResult[],
): Promise<Findings> {
  const { comparison, layers } = subject;
  const trees = await oldCodeTrees(context, candidate, comparison, subject);
  const before = { tests: testsBefore, files: [...(await comparison.before.paths())].filter(isTestFile) };
  const search = { candidate, layers, tests: subject.tests, trees, before };
  const [red, passing, green, doubts]: [Red[], string[], string[], NoRed[]] = [[], [], [], []];
  const gates = layers.filter(mayRunTests).flatMap((layer) =>
    layer.projects.map((project) => {
      const tests = testsFor(layer, project, search.tests, candidate, context.project.name);
      const result = layer.green.find((one) => one.project === project);
      return { layer, project, tests, named: newAmong(result?.tests ?? [], tests, search.before.tests), result };
    }),
  );
  const rank = ({ layer, named }: (typeof gates)[number]): number =>
    named.length > 0 ? 0 : layer.kind === 'tests' ? 1 : 2;
  const decided = new Set<string>();
  for (const gate of gates.toSorted((a, b) => rank(a) - rank(b))) {
    const { layer, project, result } = gate;
    const named = gate.named.filter((test) => !decided.has(testName(test)));
    const tests = gate.tests.filter(({ path }) => named.length > 0 || !decided.has(path));
    // An exit code adds nothing to a proof, and says nothing where it was not 0 with the change.
    if (tests.length === 0 || (named.length === 0 && (red.length > 0 || !result || !hasPassed(result)))) continue;
    const found = await tryGate(context, { ...search, tests }, layer, project, named);
    if (found?.kind === 'red') red.push(found);
    else if (found) doubts.push(found);
    else green.push(gateName({ project, layer: layer.layer.name }));
    if (found && found.kind !== 'red') continue;
    passing.push(...named.map(testName).filter((name) => !found?.failing.includes(name)));
    for (const test of named) decided.add(testName(test)).add(test.file);
  }
  return {
    red,
    passing,
    doubt: doubts[0] ?? (green.length > 0 ? { kind: 'green', gates: green } : { kind: 'no-layer' }),
  };
}

/** The checks by which a gate proves a task. */
export function namesOf({ result, files, failing }: Red): string[] {
  return failing.length > 0 ? failing : [`${gateName(result)} with ${few(files)}`];
}

export function tddProofOf(red: Red[]): (TddProof & { status: 'proven' }) | undefined {
  const [first] = red;
  return first && { status: 'proven', tests: first.files, layer: gateName(first.result), log: first.result.log };
}

/** Those of a gate's tests that the attempt has added, or given another assertion, and that passed at once. */
function newAmong(results: TestResult[], files: NewTest[], before: TestResult[]): TestResult[] {
  const old = new Set(before.filter(({ status }) => status !== 'skipped').map(testName));
  return results.filter((test) => {
    const own = files.filter(({ path }) => test.file === '' || test.file === path);
    const isNew =
      !old.has(testName(test)) || test.name === '' || own.some(({ titles }) => titles.includes(titleOf(test)));
    return test.status === 'passed' && !test.excuse && own.length > 0 && isNew;
  });
}

/** Undefined when the new tests pass on the old code. */
async function tryGate(
  context: CheckContext,
  search: Search,
  layer: Layer,
  project: string,
  named: TestResult[],
): Promise<Red | NoRed | undefined> {
  const { candidate, layers, tests, trees } = search;
  const gate = gateName({ project, layer: layer.layer.name });
  const earlier = layers.slice(0, layers.indexOf(layer)).filter(({ kind }) => kind !== 'tests');
  const check = { layer: layer.layer, projects: [project] };
  const paths = tests.map(({ path }) => path);
  const trial = (tree: string, name: string, only?: string[]): Promise<Trial> =>
    runTrial(context, candidate, { tree, earlier, check, only, label: `${candidate.label}-${name}-${project}` });

  const first = await trial(trees.withTests, 'tdd', named.length > 0 ? paths : undefined);
  if (first.kind === 'broken') return { ...first, gate };
  const { result, isPrepared } = first;
  const output = result.output ?? '';
  const outcomes = named.map((test) => ({ test, outcome: outcomeOf(test, result) }));
  const withOutcome = (...wanted: Outcome[]): TestResult[] =>
    outcomes.flatMap(({ test, outcome }) => (wanted.includes(outcome) ? test : []));
  const redWith = (failing: TestResult[]): Red => ({
    kind: 'red',
    result,
    files: paths.filter((path) => failing.length === 0 || failing.some(({ file }) => file === '' || file === path)),
    failing: failing.map(testName),
  });
  // With a build missing, a new test fails like any other.
  if (isPrepared && withOutcome('failed').length > 0) return redWith(withOutcome('failed'));
  const failing = withOutcome('failed', 'absent');
  if (hasPassed(result) || (named.length > 0 && failing.length === 0)) return undefined;

  if (named.length === 0 && layer.kind !== 'tests' && layers.some(({ kind }) => kind === 'tests'))
    return { kind: 'not-tests', gate, output };
  const control = (): Promise<Trial> => trial(trees.withoutTests ?? candidate.tip, 'tdd-control');
  if (!(await isSoundWithoutThem(context, search, { layer, project }, control)))
    return { kind: 'red-anyway', gate, output };
  if (named.length > 0) return redWith(failing);
  // A failure that is not put down to a new test may be an old test's bad day.
  const second = await trial(trees.withTests, 'tdd-again');
  if (second.kind === 'broken') return { ...second, gate };
  return hasPassed(second.result) ? { kind: 'flaky', gate, output } : redWith([]);
}

type Outcome = 'failed' | 'passed' | 'absent';

/** A test whose file cannot load fails. One is absent where the runner never came to it, as after a failed compile. */
function outcomeOf(test: TestResult, { tests = [] }: GateResult): Outcome {
  const same = tests.filter((one) => testName(one) === testName(test));
  const own = same.length > 0 ? same : tests.filter(({ file, name }) => file === test.file && name === '');
  if (own.length === 0) return 'absent';
  return own.some(({ status }) => status === 'failed') ? 'failed' : 'passed';
}

/** Whether a gate passes on the old code without the new tests, or has no other test that could fail. */
async function isSoundWithoutThem(
  { baseline }: CheckContext,
  { candidate, trees, before, tests }: Search,
  { layer, project }: { layer: Layer; project: string },
  control: () => Promise<Trial>,
): Promise<boolean> {
  const onTip = baseline.results.get(gateName({ project, layer: layer.layer.name }));
  if (onTip && hasPassed(onTip) && !trees.withoutTests) return true;
  const files = before.files.map((path) => ({ path }));
  const rivals = testsFor(layer, project, files, candidate, project);
  const mayBeRed = layer.layer.target !== undefined || !onTip || !hasPassed(onTip);
  if (!rivals.some(({ path }) => mayBeRed || tests.some(({ folder }) => path.startsWith(folder)))) return true;
  const result = await control();
  return result.kind === 'ran' && hasPassed(result.result);
}
