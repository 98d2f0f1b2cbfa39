export { type BranchCommit, jobTrailers, type ProjectOnBranch, readBranchContents } from './branch-contents.js';
export { byHandBase, byHandLine, reopenTrailer, startOfWork } from './by-hand.js';
export {
  abandonedClaims,
  claimants,
  claimSlots,
  dropClaim,
  fileNameOf,
  leaveClaim,
  plannerState,
  stateOf,
} from './claims.js';
export { commandFolder } from './command-folder.js';
export { finishedAmong } from './finished.js';
export { checkForeignNeeds, foreignProblem, tiedTasks } from './foreign-needs.js';
export { ForeignTasks } from './foreign-tasks.js';
export { type History, needsOf, readHistory } from './history.js';
export { Journal } from './journal.js';
export { readLiveRun, wasKilled, withLiveFile } from './live/file.js';
export { type LiveRun, type LiveTask, LiveView, placeOf } from './live/view.js';
export { earlierWorkNote, isEarlierWorkNote, type Note, Orders } from './orders.js';
export { advance, currentStates, progressOf, restart, statesOf } from './progress.js';
export { isProofDue, proofKey, takeOverProof } from './proof-due.js';
export type { Records } from './records.js';
export { type SavedRef, savedRefName, savedRefs } from './saved-work.js';
export { readStatus, type Status } from './status.js';
export { currentStories, isDue, owedCheck, storyJob, storyStates } from './stories.js';
export { readFinished, readTickets, withStoredTickets } from './ticket-store.js';
export { Tickets } from './tickets.js';
export { type GreenTip, type TestsByGate, TestStore } from './test-store.js';
export { hasWorkOf } from './unmerged.js';
