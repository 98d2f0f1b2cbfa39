import { attempt } from './attempt.js';
import { commitWork } from './commit.js';
import { checkTip, noteByproducts, surveyGate } from './gates/baseline.js';
import { type GateVerdict, runGates } from './gates/candidate.js';
import { contested } from './guards/contested.js';
import { diffOf } from './guards/diff.js';
import { checkGraph } from './guards/graph.js';
import { checkFrozenFiles } from './guards/index.js';
import { checkJudges } from './guards/judges.js';
import { checkOwnPaths } from './guards/own-paths.js';
import { checkSubstance, workPaths } from './guards/substance.js';
import type { Rejection, Work } from './journal.generated.js';
import { landJob, tipOf } from './land.js';
import { limitReached } from './limits.js';
import { advance, attemptsAllowed, isCurrent, progressOf } from './progress.js';
import { putAside } from './put-aside.js';
import { rebase } from './rebase.js';
import { reject } from './reject.js';
import type { Job, Run } from './run.js';

export type Outcome =
  /** `superseded`: the user changed, finished or removed the task meanwhile. */
  { kind: 'landed' | 'failed' | 'blocked' | 'superseded' } | { kind: 'stopped'; why: string };

/** One task's way. The journal says which step is next, so a new run enters wherever the last one ended. */
export async function workOn(run: Run, job: Job): Promise<Outcome> {
  for (;;) {
    run.signal.throwIfAborted();
    const tip = await tipOf(run);
    if (!(await isCurrent(run, job, tip))) return { kind: 'superseded' };
    const progress = progressOf(run, job);
    const { stage, spent, work, candidate } = progress;
    let outcome: Outcome | undefined;
    if (stage === 'passed' && candidate?.parent === tip) outcome = await landJob(run, job, candidate);
    else if ((stage === 'passed' || stage === 'judging') && work) await judge(run, job, work, tip);
    else if (stage === 'asking') outcome = await putAside(run, job, 'blocked');
    else if (stage === 'failed' || stage === 'blocked') outcome = { kind: stage };
    else if (spent >= attemptsAllowed(run, progress)) outcome = await putAside(run, job, 'failed');
    else {
      const limit = limitReached(run);
      outcome = limit ? { kind: 'stopped', why: limit.why } : await attempt(run, job, tip);
    }
    if (outcome) return outcome;
  }
}

async function judge(run: Run, job: Job, work: Work, tip: string): Promise<void> {
  await checkTip(run, tip);
  const verdict = await guardCommitAndGate(run, job, work, tip);
  if (verdict.rejection) return reject(run, job, verdict.rejection, verdict.gates);
  const { commit, gates, survey } = verdict;
  const end = { project: run.project.name, since: run.journal.endOwedSince(run.project.name) ?? tip };
  advance(run, job, 'passed', { stage: 'passed', candidate: { commit, parent: tip } }, { end });
  run.baseline.expect(commit, gates, survey);
  run.emit({ type: 'attempt-ended', task: job, attempt: progressOf(run, job).spent, gates });
  await noteByproducts(run, gates);
}

type Verdict =
  | (GateVerdict & { rejection: Rejection })
  | (GateVerdict & { rejection?: undefined; commit: string; survey: Run['baseline']['survey'] });

async function guardCommitAndGate(run: Run, job: Job, work: Work, tip: string): Promise<Verdict> {
  const refuse = (rejection: Rejection): Verdict => ({ rejection, gates: [] });
  const asWritten = await diffOf(run, job, work);
  const broken = (await checkFrozenFiles(asWritten)) ?? checkSubstance(asWritten) ?? (await checkOwnPaths(asWritten));
  if (broken) return refuse(broken);

  const onTip = await rebase(run, work, tip);
  if ('rejection' in onTip) return refuse(onTip.rejection);
  const diff = onTip === work ? asWritten : await diffOf(run, job, onTip);
  const { weakenings, originals } = await checkJudges(diff);
  if (weakenings.length > 0) return refuse(contested(job, weakenings));

  const committed = await commitWork(asWritten, onTip);
  if ('rejection' in committed) return refuse(committed.rejection);
  const { commit } = committed;
  const survey = await surveyGate(run, tip, commit);
  if ('failure' in survey)
    return refuse({ kind: 'gate', summary: 'Nx can no longer read the workspace.', detail: survey.failure });
  const hidden = await checkGraph(diff, survey);
  if (hidden.length > 0) return refuse(contested(job, hidden));

  const label = `${job.id}-${progressOf(run, job).spent}`;
  const { gates, rejection } = await runGates(run, job, {
    commit,
    tip,
    survey,
    originals,
    paths: workPaths(diff),
    label,
  });
  return rejection ? { gates, rejection } : { gates, commit, survey };
}
