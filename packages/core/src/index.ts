export { type Control, noControl, type Request, stoppedByUser } from './control.js';
export { describeFailures, gateName, gateRejection, type GateResult } from './gate-result.js';
export { declaredIn, dependenciesOf, type Graph, ownerOf, type ProjectNode, type Target } from './graph.js';
export type {
  Bookkeeping,
  FinalProof,
  FollowUp,
  JournalEntry,
  Progress,
  Rejection,
  ReviewerTest,
  StoryCheck,
  Work,
} from './journal.generated.js';
export { type Facts, nextStep, type Outcome } from './next-step.js';
export { afterRejection, attemptsAllowed, fingerprint, freshProgress, reopen, shortHash } from './progress.js';
export { describeFlag, emptyRecord, type EvidenceRecord, type Flag } from './records/evidence.js';
export { type Grade, gradeOf } from './records/grade.js';
export type { QaEvidence, RuleResult } from './records/live-qa.js';
export { describeFinding, type Review } from './records/review.js';
export type { TddProof } from './records/tdd.js';
export { accountOf, isFailedCheck, refusal } from './rejection.js';
export {
  isFinished,
  hasOwnCheck,
  isInBacklog,
  type Merge,
  type Job,
  ownJob,
  type Setback,
  type Story,
  type StoryState,
  type Task,
  type TaskState,
  type TicketFacts,
  type TicketReport,
  repairId,
  updateId,
} from './task.js';
export { isDoneElsewhere, isOneOff, type Listing, oneOffTracker, type Ticket, type Tracker } from './tracker.js';
export { failingTests, hasPassed, quarantineLine, testName, type TestResult, titleOf } from './test-result.js';
export { few, fenced, listed, oneLine, printable, slug, titleKey } from './text.js';
export {
  addUsage,
  countedTokens,
  describeUsage,
  grouped,
  noUsage,
  type Reported,
  type Tokens,
  type Usage,
} from './usage.js';
export { abortingWhen, awaitInterrupt, until, watching } from './waiting.js';
