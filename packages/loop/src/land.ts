import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText, RalphError } from '#config';
import { branchTip, deleteRefs, land, type Landing, type LandingResult, saveRef } from '#git';
import { writeWhole } from './files.js';
import { writeIgnoredFollowUps } from './follow-ups.js';
import type { Progress } from './journal.generated.js';
import { withoutKnownIssue } from './known-issues.js';
import { fingerprint, progressOf } from './progress.js';
import type { Job, Run } from './run.js';
import type { Outcome } from './task.js';
import { listed } from './text.js';

export async function tipOf({ repository, branch }: Run): Promise<string> {
  const tip = await branchTip(repository, branch);
  if (!tip) throw new RalphError(`The branch ${branch} was deleted or renamed during the run. Run again to go on.`);
  return tip;
}

/** Lands a commit that passed. Returns nothing when the branch has moved, and the work must be judged anew. */
export async function landJob(
  run: Run,
  job: Job,
  { commit, parent }: NonNullable<Progress['candidate']>,
): Promise<Outcome | undefined> {
  const waiting = `${progressOf(run, job).work?.ref}-passed`;
  const result = await landCommit(run, { from: parent, to: commit });
  if (result.kind === 'moved') return undefined;
  if (result.kind !== 'landed') {
    await saveRef(run.repository, waiting, commit);
    return {
      kind: 'stopped',
      why: `${job.id} passed, but cannot land yet. ${explainObstacle(result)}\nThe commit waits on ${waiting}, and the next run lands it without calling the agent.`,
    };
  }
  const spare = await closeJob(run, job.id);
  // The next task need not wait for this.
  run.tally.tidying = run.tally.tidying.then(() => deleteRefs(run.repository, spare)).catch(() => {});
  run.tally.landed.push({ id: job.id, title: job.title, commit });
  run.emit({ type: 'task-ended', task: job, state: 'done', commit });
  return { kind: 'landed' };
}

export async function landCommit(run: Run, move: Omit<Landing, 'branch'>): Promise<LandingResult> {
  // Another worker has failed in the middle of one, and the next run needs its record.
  if (run.journal.landing) throw new RalphError('An earlier landing was left half done. Run again to go on.');
  const landing = { ...move, branch: run.branch };
  run.journal.write('land', { landing });
  const result = await land(run.repository, landing);
  run.journal.write(result.kind === 'landed' ? 'landed' : 'not landed', { landing: null });
  if (result.kind !== 'landed') return result;
  run.baseline.advance(move.from, move.to);
  run.company?.roll.noteLanding();
  for (const ref of result.savedStaged)
    run.emit({ type: 'warning', text: `A staged version that differed from the file is kept: git show ${ref}` });
  return result;
}

/** What is left to do once a job's commit is on the branch. It may be done twice. Returns the refs that can go. */
export async function closeJob(
  run: Pick<Run, 'journal' | 'inputs' | 'project' | 'repository'>,
  id: string,
): Promise<string[]> {
  const { journal, inputs, project, repository } = run;
  const progress = journal.progress(project.name, id);
  if (project.backlogFiles.some((path) => inputs.isIgnored(path))) {
    const backlog = await inputs.backlog(progress?.candidate?.commit ?? 'HEAD');
    const task = backlog.tasks.find(
      (candidate) => candidate.id === id && fingerprint(candidate) === progress?.fingerprint,
    );
    for (const { path, content } of task ? backlog.markDone(task) : [])
      if (inputs.isIgnored(path)) writeWhole(join(repository.workspaceRoot, path), content);
  }
  const knownIssues = join(repository.workspaceRoot, project.knownIssues);
  if (inputs.isIgnored(project.knownIssues) && existsSync(knownIssues)) {
    const { text, encode } = decodeText(readFileSync(knownIssues));
    const rest = withoutKnownIssue(text, id);
    if (rest === undefined) rmSync(knownIssues);
    else if (rest !== text) writeWhole(knownIssues, encode(rest));
  }
  await writeIgnoredFollowUps(run, id, progress);
  journal.write('done', { task: { project: project.name, id, progress: null } });
  return progress?.work ? [progress.work.ref, `${progress.work.ref}-passed`] : [];
}

export function explainObstacle(result: Exclude<LandingResult, { kind: 'landed' | 'moved' }>): string {
  return result.kind === 'busy'
    ? result.why
    : `Your own uncommitted or ignored files are in the way:\n${listed(result.files)}\nCommit, stash or move them.`;
}
