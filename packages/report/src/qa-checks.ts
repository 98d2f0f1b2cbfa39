import type { LoopEvent } from '#project';
import type { ReportFolder } from './folder.js';
import { gateRecord } from './gate-record.js';
import type { QaReport } from './qa-report.generated.js';
import { qaFileName, savedQaReport } from './saved-reports.js';

export type Check = Exclude<QaReport['target'], 'build'>;

/** Puts the results of `ralph-verify` and `ralph-review` into `qa_report.json`. */
export function checkReporter(folder: ReportFolder, project: string): (event: LoopEvent) => void {
  return (event) => {
    const result = resultOf(event);
    if (result) record(folder, project, result);
  };
}

/** For a check that ends in an error, which may come before it has begun. */
export function reportStoppedCheck(folder: ReportFolder, project: string, target: Check, stopped: string): void {
  // An earlier review names its commit, and stays true. An earlier verification names none.
  record(folder, project, { target, passed: false, stopped, ...(target === 'verify' && { verify: undefined }) });
}

/** For a build that did not start, or whose error came after its summary. The records of earlier runs stay. */
export function reportBuildOutcome(
  folder: ReportFolder,
  project: string,
  outcome: Pick<QaReport, 'passed' | 'stopped' | 'refused'>,
): void {
  record(folder, project, { target: 'build', ...outcome });
}

type Result = Pick<QaReport, 'target' | 'passed' | 'stopped' | 'refused' | 'verify' | 'branchReview'>;

function resultOf(event: LoopEvent): Result | undefined {
  switch (event.type) {
    // A check that is killed must not leave the last one's pass.
    case 'verify-started':
      return { target: 'verify', passed: false, verify: undefined };
    case 'branch-review-started': {
      const { branch, base, commit } = event;
      const failure = 'The review has not come to its end.';
      return {
        target: 'review',
        passed: false,
        branchReview: { branch, base, commit, gates: [], failure, reviews: [] },
      };
    }
    case 'verify-skipped':
      return { target: 'verify', passed: false, stopped: event.reason };
    case 'verify-ended':
      return { target: 'verify', passed: event.ok, verify: event.results.map(gateRecord) };
    case 'branch-reviewed': {
      const { ok, ...branchReview } = event.result;
      return {
        target: 'review',
        passed: ok,
        branchReview: { ...branchReview, gates: branchReview.gates.map(gateRecord) },
      };
    }
    default:
      return undefined;
  }
}

/** The file is read each time, since a build may have added tasks while the check ran. */
function record(folder: ReportFolder, project: string, result: Result): void {
  const { tasks = [], ...present } = savedQaReport(folder.pathOf('')) ?? {};
  folder.write(qaFileName, {
    version: 1,
    project,
    ...present,
    stopped: undefined,
    refused: undefined,
    ...result,
    tasks,
  } satisfies QaReport);
}
