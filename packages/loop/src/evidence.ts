import type { Evidence } from './events.js';
import type { GateVerdict } from './gates/candidate.js';
import { gateName } from './gates/layer.js';
import { ownCheck } from './gates/plan.js';
import { specLayer } from './models/result.js';
import { isEvidence, type QaEvidence } from './qa/evidence.js';
import { contestedPaths } from './review/verdict.js';
import type { Job, Run } from './run.js';
import type { TddProof } from './tdd/prove.js';

/** Sorts what an attempt has passed into the kinds of evidence. */
export function evidenceOf(
  run: Run,
  job: Job,
  { gates, contest }: GateVerdict,
  { tdd, liveQa, isApproved }: { tdd: TddProof; liveQa?: QaEvidence; isApproved: boolean },
): Evidence {
  const own = ownCheck(run, job)[0]?.layer.name;
  const passed = gates.filter(({ status }) => status === 'passed' || status === 'flaky');
  return {
    gates: passed.filter(({ layer }) => layer !== own && layer !== specLayer).map(gateName),
    specCheck: passed.some(({ layer, project }) => layer === specLayer && project === run.project.name),
    verification: passed.some(({ layer }) => layer === own),
    tddProof: tdd.status === 'proven',
    liveQa: liveQa !== undefined && isEvidence(liveQa),
    review: isApproved,
    contested: contestedPaths({ contest }),
  };
}
