import { RalphError } from '#config';
import { type Job, listed, type Outcome, type Progress } from '#core';
import { rememberTip } from '#gates';
import { branchTip, deleteRefs, land, type Landing, type LandingResult, saveRef } from '#git';
import { progressOf } from '#state';
import type { Worker } from '../worker.js';

export async function tipOf({ repository, branch }: Worker): Promise<string> {
  const tip = await branchTip(repository, branch);
  if (!tip) throw new RalphError(`The branch ${branch} was deleted or renamed during the run. Run again to go on.`);
  return tip;
}

/** Lands a commit that passed. If the branch has `moved`, the work must be checked anew. */
export async function landJob(
  worker: Worker,
  job: Job,
  { commit, parent, grade }: NonNullable<Progress['candidate']>,
): Promise<Outcome | { kind: 'moved' }> {
  const waiting = `${progressOf(worker, job).work?.ref}-passed`;
  worker.baseline.beforeLanding(commit);
  const result = await landCommit(worker, { from: parent, to: commit });
  if (result.kind === 'moved') return result;
  if (result.kind !== 'landed') {
    await saveRef(worker.repository, waiting, commit);
    return {
      kind: 'stopped',
      why: `${job.id} passed, but cannot land yet. ${explainObstacle(result)}\nThe commit waits on ${waiting}, and the next run lands it without calling the agent.`,
    };
  }
  await closeJob(worker, job.id);
  worker.results.landed.push({ id: job.id, title: job.title, commit, grade });
  worker.emit({ type: 'task-ended', task: job, state: 'done', commit });
  return { kind: 'landed' };
}

export async function landCommit(worker: Worker, move: Omit<Landing, 'branch'>): Promise<LandingResult> {
  // Another worker has failed in the middle of one, and the next run needs its record.
  if (worker.journal.landing) throw new RalphError('An earlier landing was left half done. Run again to go on.');
  const landing = { ...move, branch: worker.branch };
  worker.journal.write('land', { landing });
  const result = await land(worker.repository, landing);
  worker.journal.write(result.kind === 'landed' ? 'landed' : 'not landed', { landing: null });
  if (result.kind !== 'landed') return result;
  worker.baseline.advance(move.from, move.to);
  rememberTip(worker);
  for (const check of worker.checks.list) check.onLanded?.(move.from, move.to);
  worker.group?.registry.noteLanding();
  for (const ref of result.savedStaged)
    worker.emit({ type: 'warning', text: `A staged version that differed from the file is kept: git show ${ref}` });
  return result;
}

/** What is left to do once a job's commit is on the branch. It may be done twice. */
export async function closeJob(
  { journal, tasks, project, repository }: Pick<Worker, 'journal' | 'tasks' | 'project' | 'repository'>,
  id: string,
): Promise<void> {
  const progress = journal.progress(project.name, id);
  await tasks.publish(id, progress);
  journal.write('done', { task: { project: project.name, id, progress: null } });
  // A ref that stays is only clutter.
  if (progress?.work) await deleteRefs(repository, [progress.work.ref, `${progress.work.ref}-passed`]).catch(() => {});
}

export function explainObstacle(result: Exclude<LandingResult, { kind: 'landed' | 'moved' }>): string {
  return result.kind === 'busy'
    ? result.why
    : `Your own uncommitted or ignored files are in the way:\n${listed(result.files)}\nCommit, stash or move them.`;
}
