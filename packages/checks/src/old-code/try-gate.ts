import { dependenciesOf, gateName, type GateResult, hasPassed, testName, type TestResult, titleOf } from '#core';
import type { Candidate, CheckContext } from '#loop';
import { type Layer, testsFor } from './layers.js';
import type { NewTest } from './new-tests.js';
import type { Trees } from './trees.js';
import { runTrial, type Trial } from './trial.js';

export interface Search {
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

/** One project's run of a layer on the new code, with the new tests that it may have run. */
export interface Gate {
  layer: Layer;
  project: string;
  tests: NewTest[];
  /** The tests that the attempt has added or given another assertion, and that passed at once. */
  named: TestResult[];
  /** None of those could be told by its title, so `named` holds the old tests of their files. */
  areOld: boolean;
  /** The files of which only the exit code can tell. */
  unreported: NewTest[];
}

export function gateOf({ project: own }: CheckContext, search: Search, layer: Layer, result: GateResult): Gate {
  const { project, tests: results = [] } = result;
  const tests = testsFor(layer, project, search.tests, search.candidate, own.name);
  const filesOf = ({ file }: TestResult): NewTest[] => tests.filter(({ path }) => file === '' || file === path);
  const before = new Map(search.before.tests.map((test) => [testName(test), test.status]));
  const passed = results.filter((test) => test.status === 'passed' && !test.excuse && filesOf(test).length > 0);
  const added = passed.filter(
    (test) =>
      (before.get(testName(test)) ?? 'skipped') === 'skipped' ||
      test.name === '' ||
      filesOf(test).some(({ titles }) => titles.includes(titleOf(test))),
  );
  const areOld = added.length === 0;
  const named = areOld ? passed.filter((test) => before.get(testName(test)) === 'passed') : added;
  const reported = new Set(results.map(({ file }) => file));
  const unreported = hasPassed(result) ? tests.filter(({ path }) => !reported.has(path)) : [];
  return { layer, project, tests, named, areOld, unreported };
}

/** Nothing is `found` when no new test fails on the old code. `passed` holds those that were seen to pass there. */
export async function tryGate(
  context: CheckContext,
  search: Search,
  { layer, project, tests, named, areOld }: Gate,
): Promise<{ found?: Red | NoRed; passed?: TestResult[] }> {
  const { candidate, layers, trees } = search;
  const gate = gateName({ project, layer: layer.layer.name });
  const used = dependenciesOf(candidate.survey.graph, project);
  // A command may run any project's tests, while a target's need no build of a dependent.
  const isNeeded = ({ layer: { target } }: Layer, name: string): boolean =>
    !target || !layer.layer.target || name === project || used.has(name);
  const earlier = layers
    .slice(0, layers.indexOf(layer))
    .map((one) => ({ ...one, projects: one.projects.filter((name) => isNeeded(one, name)) }))
    .filter(({ kind, projects }) => kind !== 'tests' && projects.length > 0);
  const check = { layer: layer.layer, graph: layer.graph, projects: [project] };
  const paths = tests.map(({ path }) => path);
  const trial = (tree: string, name: string, only?: string[]): Promise<Trial> =>
    runTrial(context, candidate, { tree, earlier, check, only, label: `${candidate.label}-${name}-${project}` });

  const first = await trial(trees.withTests, 'tdd', named.length > 0 ? paths : undefined);
  if (first.kind === 'broken') return { found: { ...first, gate } };
  const { result, isPrepared } = first;
  const doubt = (kind: 'not-tests' | 'red-anyway' | 'flaky'): { found: NoRed } => ({
    found: { kind, gate, output: result.output ?? '' },
  });
  const { failed, unloaded, absent, passed } = byOutcome(named, result);
  const redWith = (failing: TestResult[]): { found: Red; passed: TestResult[] } => {
    const files = paths.filter((path) => failing.length === 0 || failing.some(({ file }) => [path, ''].includes(file)));
    return { found: { kind: 'red', result, files, failing: failing.map(testName) }, passed };
  };
  // What keeps an old test from loading may be a new one that never ran.
  const [sure, unreached] = areOld ? [failed, []] : [[...failed, ...unloaded], absent];
  // With a build missing, a new test fails like any other.
  if (isPrepared && sure.length > 0) return redWith(sure);
  const failing = [...sure, ...unreached];
  if (hasPassed(result) || (named.length > 0 && failing.length === 0)) return { passed };

  if (named.length === 0 && layer.kind !== 'tests' && layers.some(({ kind }) => kind === 'tests'))
    return doubt('not-tests');
  const control = (): Promise<Trial> => trial(trees.withoutTests ?? candidate.tip, 'tdd-control');
  if (!(await isSoundWithoutThem(context, { ...search, tests }, { layer, project }, control)))
    return doubt('red-anyway');
  if (named.length > 0) return redWith(failing);
  // A failure that is not put down to a new test may be an old test's bad day.
  const second = await trial(trees.withTests, 'tdd-again');
  if (second.kind === 'broken') return { found: { ...second, gate } };
  return hasPassed(second.result) ? doubt('flaky') : redWith([]);
}

/** What became of some tests in a run. One is absent where the runner never came to its file, as after a failed compile. */
function byOutcome(
  wanted: TestResult[],
  { tests = [] }: GateResult,
): Record<'failed' | 'unloaded' | 'absent' | 'passed', TestResult[]> {
  const failed = new Set(tests.filter(({ status }) => status === 'failed').map(testName));
  const passed = new Set(tests.filter(hasPassed).map(testName));
  const [names, files] = [new Set(tests.map(testName)), new Set(tests.map(({ file }) => file))];
  return {
    failed: wanted.filter((test) => failed.has(testName(test))),
    unloaded: wanted.filter((test) => !names.has(testName(test)) && failed.has(test.file)),
    absent: wanted.filter((test) => !(test.file ? files.has(test.file) : names.has(testName(test)))),
    passed: wanted.filter((test) => passed.has(testName(test)) && !failed.has(testName(test))),
  };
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
