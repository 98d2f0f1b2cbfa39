import type { GateResult, ProjectNode } from '#core';
import type { Baseline } from '#gates';
import type { TestsByGate } from '#state';

/** A `Baseline` as plain data. What it holds need not be run again on the commit that an attempt started from. */
export interface KnownTip {
  graph: [string, ProjectNode][];
  hidden: string[];
  results: GateResult[];
  tests: TestsByGate;
  flakyTests: string[];
  byproducts: string[];
}

/** The controller calls this under the merge lock. What the gates printed stays behind, since no comparison needs it. */
export function knownTip({ survey, results, store, byproducts }: Baseline, tip: string): KnownTip {
  return {
    graph: [...survey.graph],
    hidden: survey.hidden,
    results: [...results.values()].map((result) => ({
      ...result,
      output: undefined,
      tests: result.tests?.map((test) => ({ ...test, message: undefined })),
    })),
    tests: store.testsAt(tip),
    flakyTests: [...store.flaky()],
    byproducts: [...byproducts],
  };
}

export function learnTip(baseline: Baseline, tip: string, known: KnownTip): void {
  baseline.tip = tip;
  for (const result of known.results) baseline.note(result);
  for (const path of known.byproducts) baseline.byproducts.add(path);
  baseline.store.add(tip, known.tests);
  baseline.store.addFlaky(known.flakyTests);
}
