import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { callAgent, type CallOutcome, label, type Listed, resultPath } from '#calls';
import type { Agent } from '#config';
import { abortingWhen, attemptsAllowed, type Job, oneLine, type Progress } from '#core';
import { type SavedWork, scratchFile } from '#git';
import { namesFile } from '#inputs';
import { removeTempFolder, tempRoot } from '#process';
import { logPath } from '#project';
import { advance, progressOf, savedRefName } from '#state';
import { checkDiskSpace, reserveRoom } from '#worktrees';
import { writeAttemptFile } from '../advice/attempt-file.js';
import type { KnownTip } from '../advice/known-tip.js';
import type { Worker } from '../worker.js';
import type { Unfinished } from './handover.js';
import { lendIgnoredLearnings } from './ignored-learnings.js';

export interface Attempted extends Unfinished {
  chosen: Listed;
  outcome: CallOutcome;
  files: SavedWork;
}

/** Touches nothing but the agent's worktree and the journal, so it needs no merge lock. */
export async function runCoder(
  worker: Worker,
  job: Job,
  { chosen, prompt, tip, known }: { chosen: Listed; prompt: string; tip: string; known: KnownTip },
): Promise<Attempted> {
  const { agentSite: site, project, repository, meter, control, emit } = worker;
  const before = progressOf(worker, job);
  const number = before.spent + 1;
  const call = { role: 'coder', taskId: job.id, attempt: number } as const;
  const takeBackLearnings = lendIgnoredLearnings(worker);
  await site.worktree.handOver(
    [
      ...site.copies,
      ...[...worker.baseline.byproducts].filter((path) => !namesFile(job, path)),
      'node_modules',
      '.nx/cache',
      '.nx/workspace-data',
      dirname(resultPath),
    ],
    [...site.kept, ...(worker.inputs.isIgnored(project.learnings) ? [project.learnings] : [])],
  );
  mkdirSync(site.worktree.file(dirname(resultPath)), { recursive: true });
  const { scratch } = await writeAttemptFile(worker, job, tip, known);
  const logs = logPath(worker, `${job.id}-${number}`);

  const releaseRoom = reserveRoom(scratchFile(repository));
  const ref = savedRefName(repository, project.name, job.id, `${worker.stamp}-${meter.iterations + 1}`);
  const worktree = { root: site.worktree.root, branch: worker.branch, base: tip, ref };
  const escalated = before.escalated ?? (chosen.setting === 'escalate' || undefined);
  advance(worker, job, 'attempt', {
    stage: 'working',
    spent: number,
    worktree,
    escalated,
    lastCoder: undefined,
    handover: undefined,
  });
  const standIn = chosen.isSpare ? label(chosen) : undefined;
  emit({
    type: 'attempt-started',
    task: job,
    attempt: number,
    of: attemptsAllowed(worker.project.settings, before),
    standIn,
  });
  const isCalledOff = (): boolean => control.request() !== undefined || control.isSkipped(job);
  const outcome = await abortingWhen(
    () => control.isSkipped(job),
    (cancel) => callAgent(worker, { ...call, agent: chosen.agent, prompt, site, logs, cancel, isCalledOff }),
  );
  meter.coders--;
  // The sandbox takes its own temp folder away, and without one the agent has used the system's.
  removeTempFolder(join(tempRoot(), scratch));

  releaseRoom();
  let saved: SavedWork;
  try {
    checkDiskSpace([site.worktree.root, repository.commonDirectory]);
    const message = `Attempt ${number} at ${oneLine(`${project.name}/${job.id}: ${worker.supervisor.mask(job.title)}`).slice(0, 200)}`;
    saved = await site.worktree.save(tip, ref, message);
  } catch (error) {
    // The work stays in the worktree, where the next start finds it.
    advance(worker, job, 'attempt given back', { spent: before.spent, worktree });
    throw error;
  }
  takeBackLearnings();
  return { chosen, outcome, before, files: saved, work: { commit: saved.commit, base: tip, ref } };
}

/** The stronger agent takes a task's last chance: its last attempt, or the one that the last review judges. Never its first. */
export function coderFor(worker: Worker, progress: Progress): Agent {
  const { agent, escalate = agent, review } = worker.project.settings;
  const { spent, rounds = 0 } = progress;
  const isLast =
    spent + 1 >= attemptsAllowed(worker.project.settings, progress) || (rounds > 0 && rounds + 1 >= review.rounds);
  return spent > 0 && isLast ? escalate : agent;
}
