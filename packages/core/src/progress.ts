import { createHash } from 'node:crypto';
import type { Progress, Rejection } from './journal.generated.js';
import { isFailedCheck } from './rejection.js';
import type { Job } from './task.js';

/** Changes when the task's text does, which gives a failed or blocked task a new start, or the backlog calls it either. */
export function fingerprint(job: Job): string {
  const { title, description, criteria, notes, mayChange, bootstrap, verification, fieldRequirements, matchSpec } = job;
  const text = JSON.stringify([
    title,
    description,
    criteria,
    notes,
    mayChange,
    bootstrap,
    verification?.command,
    verification?.expectedFields,
    ...(fieldRequirements.length > 0 ? [fieldRequirements, matchSpec] : []),
    ...(job.tdd === undefined ? [] : [{ tdd: job.tdd }]),
    ...(job.setback ? [job.setback.state] : []),
  ]);
  return shortHash(text);
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

export function freshProgress(job: Job): Progress {
  return { fingerprint: fingerprint(job), titleHash: shortHash(job.title), stage: 'open', spent: 0, rejections: [] };
}

/** A new start that knows how the last one ended. Work that was blocked or never reviewed is kept: nothing was wrong with it. */
export function reopen(progress: Progress): Progress {
  const { fingerprint, titleHash, stage, rejections, work, conflicts, guidance, sentBack, reviewerTests, lastCoder } =
    progress;
  const kept = { fingerprint, titleHash, guidance, sentBack, reviewerTests, lastCoder };
  if (work && rejections.at(-1)?.kind === 'no-verdict') {
    const findings = rejections.filter(({ kind }) => kind === 'review');
    return { ...kept, stage: 'judging', spent: 1, rejections: findings, work, savedAs: work.ref };
  }
  return { ...kept, stage: 'open', spent: 0, rejections, ...(stage === 'blocked' && { work, conflicts }) };
}

/** What the config gives each task. */
export interface Allowance {
  attempts: number;
  review: { rounds: number };
}

/** Review findings spend a round and no attempt, so each round adds one. */
export function attemptsAllowed({ attempts }: Allowance, { rounds = 0, forfeited = 0, spent }: Progress): number {
  // The setting may have been lowered since they were spent.
  return Math.max(spent, attempts + rounds - forfeited);
}

/** Whether no further coder may start. */
export function isExhausted(allowance: Allowance, progress: Progress): boolean {
  const { spent, rounds = 0, rejections } = progress;
  const isUnreviewed = rejections.at(-1)?.kind === 'no-verdict';
  return isUnreviewed || rounds >= allowance.review.rounds || spent >= attemptsAllowed(allowance, progress);
}

/** A broken guard starts the next attempt afresh, and all else keeps the work. A conflict spends no attempt. */
export function afterRejection(before: Progress, rejection: Rejection): Partial<Progress> {
  const { kind } = rejection;
  return {
    stage: kind === 'question' ? 'asking' : 'open',
    spent: kind === 'conflict' || rejection.isFree ? before.spent - 1 : before.spent,
    rounds: kind === 'review' ? (before.rounds ?? 0) + 1 : before.rounds,
    work: kind === 'guard' ? undefined : before.work,
    savedAs: before.savedAs,
    rejections: [...before.rejections.filter((earlier) => stillStands(earlier.kind, kind)), rejection],
  };
}

/** After an attempt that added nothing, the gate's failure is still the one to fix. Findings stand until the next review. */
function stillStands(earlier: Rejection['kind'], now: Rejection['kind']): boolean {
  if (earlier === 'review') return now !== 'review';
  return isFailedCheck({ kind: earlier }) && ['no-change', 'cut-off', 'question'].includes(now);
}
