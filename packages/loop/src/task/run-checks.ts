import type { Rejection } from '#core';
import { findAffected, type Surveyed } from '#gates';
import { changesBetween, pathsOf } from '#git';
import { workPaths } from '#inputs';
import type { Candidate, CheckContext, Draft, Unlocked } from '../check.js';
import type { Evidence } from '../evidence.js';
import { refuseContest } from './contest.js';

/** A check, as far as running it on one kind of subject goes. */
export interface Runnable<T extends Draft> {
  run: (subject: T, context: CheckContext, unlocked: Unlocked) => Evidence | Promise<Evidence>;
}

/** Runs checks in order, and adds what each finds to the subject's evidence. Returns why the subject fails, if it does. */
export async function runChecks<T extends Draft>(
  context: CheckContext,
  checks: Runnable<T>[],
  subject: T,
  unlocked: Unlocked = (work) => work(),
): Promise<Rejection | undefined> {
  const { job, evidence } = subject;
  for (const check of checks) {
    const found = await check.run(subject, context, unlocked);
    // Without a reviewer to rule on a contest, the checks after it would run in vain.
    const isRefused = found.status === 'contested' && context.project.settings.review.when === 'never';
    evidence.push(isRefused ? { ...found, status: 'failed', rejection: refuseContest(job, found.contest) } : found);
    const last = evidence.at(-1);
    if (last?.status === 'failed') return last.rejection;
  }
  return undefined;
}

/** Each check's hold ends once, however often this is called. */
export async function releaseAll(evidence: Evidence[]): Promise<void> {
  for (const one of evidence.toReversed()) {
    const { release } = one;
    one.release = undefined;
    await release?.();
  }
}

/** Adds to a draft its commit, and what that affects. */
export async function candidateOf(
  context: CheckContext,
  draft: Draft,
  { commit, survey }: Surveyed,
): Promise<Omit<Candidate, 'asWritten' | 'label'>> {
  const { repairsSince } = draft.job;
  const paths = workPaths(context.project, draft);
  const changed = repairsSince ? pathsOf(await changesBetween(context.repository, repairsSince, commit)) : paths;
  const affected = await findAffected(context, commit, changed, survey);
  return { ...draft, commit, tip: draft.work.base, paths, survey: { ...survey, ...affected } };
}
