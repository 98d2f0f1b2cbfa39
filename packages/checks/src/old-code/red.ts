import { few, gateName, type TddProof, testName, type TestResult } from '#core';
import { isTestFile } from '#guards';
import type { Candidate, CheckContext } from '#loop';
import { mayRunTests } from './layers.js';
import type { Subject } from './subject.js';
import { oldCodeTrees } from './trees.js';
import { type Gate, gateOf, type NoRed, type Red, tryGate } from './try-gate.js';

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
  const gates = layers
    .filter(mayRunTests)
    .flatMap((layer) => layer.green.map((result) => gateOf(context, search, layer, result)));
  const rank = ({ layer, named }: Gate): number => (named.length > 0 ? 0 : layer.kind === 'tests' ? 1 : 2);
  const decided = new Set<string>();
  for (const gate of gates.toSorted((a, b) => rank(a) - rank(b))) {
    const named = gate.named.filter((test) => !decided.has(testName(test)));
    // An exit code adds nothing to a proof, and says nothing of a file whose tests are known by name.
    const unnamed = gate.unreported.filter(({ path }) => red.length === 0 && !decided.has(path));
    const tests = named.length > 0 ? gate.tests : unnamed;
    if (tests.length === 0) continue;
    const { found, passed = [] } = await tryGate(context, search, { ...gate, tests, named });
    if (found?.kind === 'red') red.push(found);
    else if (found) doubts.push(found);
    else green.push(gateName({ project: gate.project, layer: gate.layer.layer.name }));
    if (found && found.kind !== 'red') continue;
    if (!gate.areOld) passing.push(...passed.map(testName));
    for (const test of named) decided.add(testName(test)).add(test.file);
  }
  const doubt = doubts[0] ?? (green.length > 0 ? { kind: 'green', gates: green } : { kind: 'no-layer' });
  return { red, passing, doubt };
}

/** The checks by which a gate proves a task. */
export function namesOf({ result, files, failing }: Red): string[] {
  return failing.length > 0 ? failing : [`${gateName(result)} with ${few(files)}`];
}

export function tddProofOf(red: Red[]): (TddProof & { status: 'proven' }) | undefined {
  const [first] = red;
  return first && { status: 'proven', tests: first.files, layer: gateName(first.result), log: first.result.log };
}
