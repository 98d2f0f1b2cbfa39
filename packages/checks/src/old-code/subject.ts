import { changesBetween } from '#git';
import { type Comparison, startComparison } from '#guards';
import { snapshot } from '#inputs';
import type { Candidate, CheckContext } from '#loop';
import { type Layer, mayRunTests, planLayers } from './layers.js';
import { findNewTests, type NewTest } from './new-tests.js';
import { codeAmong } from './trees.js';

/** An attempt's work, taken apart into its new tests and the code that they are about. */
export interface Subject {
  comparison: Comparison;
  layers: Layer[];
  tests: NewTest[];
  passedOver: string[];
  code: string[];
}

export async function subjectOf(context: CheckContext, candidate: Candidate): Promise<Subject> {
  const layers = await planLayers(context, candidate);
  const comparison = await compareWithTip(context, candidate, layers);
  const code = await codeAmong(context, comparison, layers);
  return { comparison, layers, code, ...(await findNewTests(comparison)) };
}

/** The agent's own changes as they were committed. The loop's bookkeeping is neither code nor test. */
async function compareWithTip(
  { repository }: CheckContext,
  { commit, tip, paths }: Candidate,
  layers: Layer[],
): Promise<Comparison> {
  const own = new Set<string | undefined>(paths);
  const changes = (await changesBetween(repository, tip, commit, { moves: true }))
    .map(({ before, after }) => ({ before: before?.path, after: after?.path }))
    .filter(({ before, after }) => own.has(before) || own.has(after));
  return startComparison({
    changes,
    before: snapshot(repository, tip),
    after: snapshot(repository, commit),
    gates: { targets: [], configFiles: [], commands: layers.filter(mayRunTests).flatMap(({ commands }) => commands) },
  });
}
