import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resultPath } from '#calls';
import { RalphError, writeWhole } from '#config';
import { listed, refusal } from '#core';
import { surveyTip } from '#gates';
import { acquireLock, readWorkSoFar } from '#git';
import { excerpt, openTempFolder, startWatchdog } from '#process';
import { commandOf, type LoopEvent, planChecks } from '#project';
import { advance } from '#state';
import { prepareTip } from '#worktrees';
import { type Evidence, gatesIn } from '../evidence.js';
import { runPhases } from '../task/check-work.js';
import { conductFindings } from '../task/conduct.js';
import { readResultFile } from '../task/result.js';
import { releaseAll } from '../task/run-checks.js';
import type { BuildSession, Worker } from '../worker.js';
import type { AttemptFile } from './attempt-file.js';
import { describeOutcome, type Outcome } from './describe.js';
import { type KnownTip, knownTip, learnTip } from './known-tip.js';
import { openScratchWorker } from './scratch-worker.js';

const shownEvents: LoopEvent['type'][] = ['notice', 'warning', 'gate-ran'];
// Gemini CLI ends a command that has printed nothing for five minutes.
const signOfLifeMs = 60_000;

/** `ralph-verify --attempt`: runs the session's checks on a copy of an agent's work, and says whether they pass. */
export async function checkAttempt(asked: BuildSession, attempt: AttemptFile): Promise<boolean> {
  const { supervisor, signal, emit } = asked;
  const say = (text: string): void => emit({ type: 'notice', text });
  const session = {
    ...asked,
    emit: (event: LoopEvent) => (shownEvents.includes(event.type) ? emit(event) : undefined),
  };
  const scratch = openTempFolder(attempt.scratch);
  // A CLI may put a slow command in the background, and its model then start another.
  const onWait = (): void => say('Waiting for an earlier check of this attempt');
  const lock = await acquireLock(scratch, attempt.project.name, signal, onWait, 'ralph-verify');
  const signOfLife = setInterval(() => say('Still checking'), signOfLifeMs);
  // A CLI kills a command that runs out of time, and its gates would go on beside those of the next check.
  const watchdog = startWatchdog(supervisor.id);
  supervisor.onProcesses = watchdog.tell;
  try {
    const outcome = await checkIn(scratch, session, attempt);
    signal.throwIfAborted();
    say(`\n${describeOutcome(outcome, attempt.gaps)}`);
    return outcome.rejection === undefined;
  } finally {
    clearInterval(signOfLife);
    watchdog.dismiss();
    lock.release();
  }
}

async function checkIn(scratch: string, session: BuildSession, attempt: AttemptFile): Promise<Outcome> {
  const { job, base, branch } = attempt;
  const { root } = session.workspace;
  const evidence: Evidence[] = [];
  const { repository, files, conduct } = await readWorkSoFar(root, join(scratch, 'attempt'), attempt);
  const misconduct = refusal(conductFindings(conduct, files, branch));
  if (misconduct) return { rejection: misconduct, evidence };

  const worker = await openScratchWorker(session, attempt, repository, scratch);
  // An earlier check of this attempt may have learned more of the tip than the controller knew.
  const learned = join(scratch, 'tip.json');
  learnTip(
    worker.baseline,
    base,
    existsSync(learned) ? (JSON.parse(readFileSync(learned, 'utf8')) as KnownTip) : attempt.tip,
  );
  const alreadyDone = readResultFile(session, join(root, resultPath))?.status === 'already-done' || undefined;
  const subject = { work: { commit: files.commit, base, ref: files.commit, alreadyDone }, tip: base, evidence };
  advance(worker, job, 'judge', { work: subject.work });
  const verdict = await runPhases(worker, job, subject).finally(() => releaseAll(evidence));
  if (verdict.kind === 'rejected' && verdict.rejection.kind === 'gate' && gatesIn(evidence).length === 0)
    await requireWorkingCopy(worker, base);
  writeWhole(learned, JSON.stringify(knownTip(worker.baseline, base)));
  return { rejection: verdict.kind === 'rejected' ? verdict.rejection : undefined, evidence };
}

/** The controller has set up and read this commit, so a failure at that is the fault of the agent's surroundings. */
async function requireWorkingCopy(worker: Worker, base: string): Promise<void> {
  try {
    await prepareTip(worker.gateSite, base);
    await surveyTip(worker, base);
  } catch (error) {
    if (!(error instanceof RalphError)) throw error;
    const commands = planChecks(worker, worker.workspace.graph, [], ['task']).map((check) => commandOf(check));
    throw new RalphError(
      `The checks cannot start here, even without your work, so this says nothing about it. Do not try to mend that. Run these yourself, and the same targets for the projects that use what you have changed:\n${listed(commands)}\n\nWhat failed: ${excerpt(error.message, 1000)}`,
    );
  }
}
