import { type AttemptFile, type Check, checkAttempt } from '#loop';
import type { Session } from '#project';
import { createChecks } from './list.js';
import { tddFor } from './old-code/scope.js';

/** `ralph-verify --attempt`: those of the controller's checks that can reject the work, and need neither a model nor the app. */
export function verifyAttempt(session: Session, attempt: AttemptFile): Promise<boolean> {
  const checks = createChecks();
  // Without TDD, the run on the old code only grades the work.
  const leftOut = ['qa', ...(tddFor(session.project, attempt.job) === 'required' ? [] : ['tdd'])];
  const isRun = (check: Check): boolean =>
    check.phase === 'commit' ? !leftOut.includes(check.step ?? 'gates') : check.phase !== 'review';
  return checkAttempt({ ...session, checks: { ...checks, list: checks.list.filter(isRun) } }, attempt);
}
