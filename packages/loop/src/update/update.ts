import { type Merge, oneLine, type Outcome, type Progress, reopen, stoppedByUser, updateId } from '#core';
import { isAncestor } from '#git';
import { commandFor, withGatesOf } from '#project';
import { advance, progressOf, restart } from '#state';
import { finishJob, tipOf } from '../landing/land.js';
import type { MergeLock } from '../queue/merge-queue.js';
import { isStopping } from '../steering/requests.js';
import { workOn } from '../task/work-on.js';
import type { Worker } from '../worker.js';
import { type Configured, gatesOfMerge } from './config.js';
import { mergeJob, updateJob } from './job.js';
import { type Merged, mergeMechanically } from './merge.js';
import type { Incoming } from './remote.js';
import { forgetMerge, savedMerge, saveMerge, takeUpMerge } from './saved-merge.js';

/** After `not-merged` the run goes on with its backlog, as it does after any task that has failed. */
export type Updated = { kind: 'merged'; gates?: Configured } | { kind: 'not-merged' | 'stopped'; why: string };

/** Merges the default branch as a job of the loop's own. The merge is made anew whenever the run's branch has moved. */
export async function mergeDefaultBranch(worker: Worker, incoming: Incoming, lock: MergeLock): Promise<Updated> {
  const { repository, project, branch, baseline, emit } = worker;
  const what = `${incoming.name} at ${incoming.commit.slice(0, 7)}`;
  const byHand = `merge it yourself, on ${branch}: git merge ${incoming.name}`;
  const notMerged = (why: string): Updated => ({ kind: 'not-merged', why: `${what} is not merged. ${why}` });
  let saved = await savedMerge(repository, project.name, incoming.name);
  if (saved && !(await isStillOwed(worker, saved))) {
    await forgetMerge(worker, await tipOf(worker));
    saved = undefined;
  }
  await dropVerdict(worker, saved, incoming);
  reopenIfAsked(worker, saved?.theirs !== incoming.commit);
  let gates: Configured | undefined;
  let outcome: Outcome = { kind: 'superseded' };
  if (!isPutAside(progressOf(worker, updateJob()))) {
    emit({ type: 'task-started', task: updateJob(), states: [] });
    emit({ type: 'notice', text: `  Merging ${what} into ${branch}` });
  }
  while (outcome.kind === 'superseded' && !isPutAside(progressOf(worker, updateJob()))) {
    if (isStopping(worker)) return { kind: 'stopped', why: stoppedByUser };
    const tip = await tipOf(worker);
    if (await isAncestor(repository, incoming.commit, tip)) break;
    const merged: Merged =
      saved?.ours === tip && saved.theirs === incoming.commit
        ? { kind: 'merged', merge: saved }
        : await mergeMechanically(worker, tip, incoming);
    if (merged.kind === 'needs-person') return notMerged(`${merged.why}\nSo ${byHand}`);
    const { merge } = merged;
    const backlog = await worker.inputs.backlog(merge.base);
    gates = await gatesOfMerge(worker, merge);
    const merger = withGatesOf(backlog, { ...worker, ...gates });
    const job = mergeJob(merge, branch);
    await takeUpMerge(merger, job, merge, saved);
    await saveMerge(worker, merge);
    saved = merge;
    outcome = await workOn(merger, job, lock);
    // What the gates have found is of a commit that no branch has.
    baseline.tip = undefined;
    baseline.results.clear();
    baseline.store.setGreenTip(project.name, undefined);
  }
  if (outcome.kind === 'stopped') return outcome;
  const progress = progressOf(worker, updateJob());
  if (isPutAside(progress) || outcome.kind === 'skipped') return notMerged(waysOn(worker, progress, byHand));
  await forgetMerge(worker, await tipOf(worker));
  const hasLanded = await isAncestor(repository, incoming.commit, `refs/heads/${branch}`);
  emit({ type: 'notice', text: hasLanded ? `Merged ${what} into ${branch}` : `The merge of ${what} waits to land` });
  return { kind: 'merged', gates };
}

/** A verdict holds for one merge alone. One that waits is part of the tip, so its work and its attempts are no part of the next. */
async function dropVerdict(worker: Worker, saved: Merge | undefined, incoming: Incoming): Promise<void> {
  const job = updateJob();
  const { stage, candidate } = progressOf(worker, job);
  if (stage !== 'passed' || !candidate) return;
  const tip = await tipOf(worker);
  if (await isAncestor(worker.repository, candidate.commit, tip)) await finishJob(worker, job.id);
  else if (saved?.ours !== tip || saved.theirs !== incoming.commit)
    advance(worker, job, 'merge outdated', { stage: 'judging', candidate: undefined });
}

async function isStillOwed(worker: Worker, { ours, theirs }: Merge): Promise<boolean> {
  const tip = await tipOf(worker);
  return (await isAncestor(worker.repository, ours, tip)) && !(await isAncestor(worker.repository, theirs, tip));
}

function isPutAside({ stage }: Progress): boolean {
  return stage === 'failed' || stage === 'blocked';
}

/** A note gives a merge a new start, and so does a new commit of the default branch unless a question is open. */
function reopenIfAsked(worker: Worker, hasMoved: boolean): void {
  const job = updateJob();
  const progress = progressOf(worker, job);
  const hasNote = worker.orders.notes().some(({ task = job.id }) => task === job.id);
  const isAsked = worker.options.retryFailed === true || hasNote || (hasMoved && progress.stage === 'failed');
  if (isPutAside(progress) && isAsked) restart(worker, job, 'reopened', reopen(progress));
}

function waysOn(worker: Worker, { stage, rejections }: Progress, byHand: string): string {
  const { summary = '', remedy = '' } = rejections.at(-1) ?? {};
  const reason = oneLine(`${summary} ${remedy}`).trim();
  const again = `${commandFor(worker, 'build')} --update`;
  return stage === 'blocked'
    ? `The coder asks: ${reason}\nAnswer with ${commandFor(worker, 'control')} --task=${updateId} --say="…" and run ${again}, or ${byHand}`
    : `${reason}\nTry again with ${again} --retryFailed, or ${byHand}`;
}
