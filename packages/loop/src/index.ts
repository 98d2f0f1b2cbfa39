export { type AttemptFile, readAttemptFile } from './advice/attempt-file.js';
export { checkAttempt } from './advice/check-attempt.js';
export { runBuild, waysToABacklog } from './build.js';
export { markDone } from './by-hand/done.js';
export { reopenTask } from './by-hand/reopen.js';
export type {
  Candidate,
  Check,
  CheckContext,
  Checks,
  Draft,
  Instructions,
  OwnFile,
  PromptContext,
  Unlocked,
} from './check.js';
export {
  type Briefing,
  type Contest,
  contestIn,
  type Evidence,
  flagsIn,
  gatesIn,
  type Originals,
  passedUnless,
  passedUnlessContested,
} from './evidence.js';
export { BuildGroup } from './group/build-group.js';
export { BuildRegistry } from './group/registry.js';
export { withLease } from './queue/lease.js';
export { planBranch } from './start/branch.js';
export { dryRun } from './start/dry-run.js';
export { checkMessages } from './start/messages.js';
export { caveats } from './start/open.js';
export { type Plan, planRun, startingTree } from './start/plan.js';
export { checkNoLinks, firstTask, hookOptionsOf } from './start/preflight.js';
export { systemWarning } from './start/system.js';
export { findUncommitted } from './start/uncommitted.js';
export { openWorkers } from './start/workers.js';
export { candidateOf, releaseAll, runChecks } from './task/run-checks.js';
export { isPlainMerge } from './update/job.js';
export type { BuildOptions, BuildSession, GroupSession, Worker } from './worker.js';
