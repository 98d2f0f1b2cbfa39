import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentOutcome } from '#agents';
import { RalphError } from '#config';
import { refName, type SavedWork } from '#git';
import { callAgent } from './calls/call.js';
import { checkDiskSpace, reserveRoom } from './files.js';
import { conductFindings } from './guards/conduct.js';
import { refusal } from './guards/index.js';
import { namesFile } from './guards/substance.js';
import { lendIgnoredLearnings } from './ignored-learnings.js';
import type { Progress, Work } from './journal.generated.js';
import { costLimitReached } from './limits.js';
import { advance, attemptsAllowed, progressOf } from './progress.js';
import { buildPrompt } from './prompt/prompt.js';
import { waitForProvider } from './calls/provider.js';
import { carryOver } from './rebase.js';
import { reject } from './reject.js';
import { readResult, resultPath } from './result.js';
import { type Job, logPath, type Run } from './run.js';
import type { Outcome } from './task.js';
import { oneLine } from './text.js';
import { checkTip } from './gates/baseline.js';

/** Runs one fresh agent and saves what it leaves. Returns an outcome only when the task can go no further. */
export async function attempt(run: Run, job: Job, tip: string): Promise<Outcome | undefined> {
  const { agentSite: site, project, repository, tally, emit } = run;
  await checkTip(run, tip);
  checkDiskSpace([site.worktree.root, repository.commonDirectory]);
  await carryOver(run, job, tip);
  const before = progressOf(run, job);
  const number = before.spent + 1;
  const prompt = await buildPrompt(
    { ...run, graph: run.baseline.survey.graph, red: run.baseline.red() },
    job,
    before,
    tip,
  );
  const takeBackLearnings = lendIgnoredLearnings(run);
  await site.worktree.handOver([
    ...site.copies,
    ...[...run.baseline.byproducts].filter((path) => !namesFile(job, path)),
    'node_modules',
    '.nx/cache',
    '.nx/workspace-data',
    dirname(resultPath),
  ]);
  mkdirSync(join(site.place.cwd, dirname(resultPath)), { recursive: true });
  const logs = logPath(run, `${job.id}-${number}`);

  const releaseRoom = reserveRoom(join(repository.stateDirectory, 'scratch-reserve'));
  const ref = refName(project.name, job.id, `${run.stamp}-${++tally.iterations}`);
  const worktree = { root: site.worktree.root, branch: run.branch, base: tip, ref };
  advance(run, job, 'attempt', { stage: 'working', spent: number, worktree });
  emit({ type: 'attempt-started', task: job, attempt: number, of: attemptsAllowed(run, before) });
  const agent = project.settings.agent;
  const outcome = await callAgent(run, { agent, role: 'coder', taskId: job.id, attempt: number, prompt, site, logs });

  releaseRoom();
  let saved: SavedWork;
  try {
    checkDiskSpace([site.worktree.root, repository.commonDirectory]);
    const message = `Attempt ${number} at ${oneLine(`${project.name}/${job.id}: ${job.title}`).slice(0, 200)}`;
    saved = await site.worktree.save(tip, ref, message);
  } catch (error) {
    // The work stays in the worktree, where the next start finds it.
    advance(run, job, 'attempt given back', { spent: before.spent, worktree });
    throw error;
  }
  takeBackLearnings();
  return sortOut(run, job, { outcome, before, files: saved, work: { commit: saved.commit, base: tip, ref } });
}

interface Attempted {
  outcome: AgentOutcome;
  before: Progress;
  work: Work;
  files: SavedWork;
}

async function sortOut(run: Run, job: Job, { outcome, before, work, files }: Attempted): Promise<Outcome | undefined> {
  const { ending, toolCalls, finalText } = outcome;
  const saved = { work, savedAs: work.ref };
  const giveAttemptBack = (): void =>
    advance(run, job, 'attempt given back', { ...saved, stage: 'open', spent: before.spent });
  if (run.signal.aborted) giveAttemptBack();
  run.signal.throwIfAborted();
  if (ending.kind !== 'unavailable') run.tally.outages = 0;
  switch (ending.kind) {
    case 'stopped':
    case 'unusable':
      giveAttemptBack();
      throw new RalphError(ending.kind === 'unusable' ? ending.message : 'The agent was stopped.');
    case 'out-of-budget':
      giveAttemptBack();
      return { kind: 'stopped', why: costLimitReached(run.project.settings.limits.costUsd) };
    case 'unavailable':
      giveAttemptBack();
      return waitForProvider(run, ending);
    case 'cut-off':
    case 'finished':
  }

  const broken = refusal(conductFindings(await run.agentSite.worktree.conduct(work.base), files, run.branch));
  const result = readResult(run);
  if (result?.followUps.length) {
    advance(run, job, 'follow-ups', { ...saved, followUps: result.followUps });
    for (const { title } of result.followUps) run.emit({ type: 'notice', text: `  Follow-up: ${title}` });
  }
  if (broken) return void (await reject(run, job, broken, [], saved));
  if (result?.status === 'blocked') {
    const question = result.question?.trim() || finalText || 'The agent is blocked, and gave no reason.';
    return void (await reject(run, job, { kind: 'question', summary: oneLine(question), detail: question }, [], saved));
  }
  if (ending.kind === 'cut-off') {
    // Half of a task can pass the gates as well as all of it, so this work is only carried on.
    return void (await reject(run, job, { kind: 'cut-off', summary: ending.why, detail: ending.why }, [], saved));
  }
  if (toolCalls === 0) {
    const summary = 'The agent called no tool.';
    return void (await reject(run, job, { kind: 'no-change', summary, detail: summary }, [], {
      ...saved,
      said: finalText,
    }));
  }
  run.lastAgent = { job, endedAt: Date.now(), said: finalText };
  advance(run, job, 'judge', {
    ...saved,
    stage: 'judging',
    work: { ...work, alreadyDone: result?.status === 'already-done' || undefined },
  });
  return undefined;
}
