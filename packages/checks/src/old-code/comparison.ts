import { changesBetween } from '#git';
import { type Comparison, startComparison } from '#guards';
import { snapshot } from '#inputs';
import type { Candidate, CheckContext } from '#loop';
import { type Layer, mayRunTests } from './layers.js';

/** The agent's own changes as they were committed. The loop's bookkeeping is neither code nor test. */
export async function compareWithTip(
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
