import type { GateResult } from '../events.js';
import type { Candidate } from '../gates/candidate.js';
import { gateName } from '../gates/layer.js';
import type { Rejection } from '../journal.generated.js';
import { progressOf } from '../progress.js';
import type { Job, Run } from '../run.js';
import { compareWithTip } from './comparison.js';
import { planLayers } from './layers.js';
import { findNewTests } from './new-tests.js';
import { codeAmong, oldCodeTrees } from './old-code.js';
import { findRed } from './red.js';
import { refusal } from './refusal.js';
import { tddFor } from './scope.js';

export type TddProof =
  /** At least one of `tests` fails on the old code. `layer` is `project:layer`, and `log` holds that failure. */
  { status: 'proven'; tests: string[]; layer: string; log: string } | { status: 'opted-out' | 'off' };

/**
 * Shows that the attempt's tests fail on the old code. `gates` are the results that showed them to pass on the new.
 * The gate worktree shows the candidate again afterwards.
 */
export async function proveTdd(
  run: Run,
  job: Job,
  candidate: Candidate,
  gates: GateResult[],
): Promise<{ proof: TddProof } | { rejection: Rejection }> {
  const status = tddFor(run.project, job);
  if (status !== 'required') return { proof: { status } };
  const layers = await planLayers(run, job, candidate, gates);
  const comparison = await compareWithTip(run, candidate, layers);
  const code = await codeAmong(run, comparison, layers);
  // The word alone exempts nothing, or any attempt could say it.
  const hasOwnCheck = job.verification !== undefined || job.fieldRequirements.length > 0;
  if (progressOf(run, job).work?.alreadyDone && hasOwnCheck && code.length === 0) return { proof: { status: 'off' } };

  const { tests, passedOver } = await findNewTests(comparison);
  if (tests.length === 0) return refusal(job, { kind: 'no-test', passedOver });
  if (code.length === 0) return refusal(job, { kind: 'no-code' });

  const trees = await oldCodeTrees(run, candidate, comparison, { code, tests });
  const red = await findRed(run, { candidate, layers, tests, trees });
  const { commit, tip } = candidate;
  const restored = await run.gateSite.prepare({ head: commit, tree: commit, tip });
  if ('failure' in restored) {
    const { command, output } = restored.failure;
    return { rejection: { kind: 'gate', summary: `Set-up failed: ${command}`, detail: output } };
  }
  if (red.kind !== 'red') return refusal(job, red, tests);
  const layer = gateName(red.result);
  run.emit({ type: 'notice', text: `  ✔ TDD: ${layer} needs the change to pass` });
  return { proof: { status: 'proven', tests: red.tests.map(({ path }) => path), layer, log: red.result.log } };
}
