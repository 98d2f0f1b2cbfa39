import { checkAgents, limitCaveats, roster } from '#calls';
import { RalphError } from '#config';
import { describeUsage, gateRejection, ownJob, type Rejection, type Review, type Task } from '#core';
import { checkLayers, checkTip, runOnTip, surveyCommit } from '#gates';
import { listPaths, openRepository } from '#git';
import { diffOf, Inputs, workPaths } from '#inputs';
import {
  candidateOf,
  type CheckContext,
  contestIn,
  type Draft,
  type Evidence,
  gatesIn,
  openWorkers,
  passedUnless,
  releaseAll,
  runChecks,
  type Unlocked,
  withLease,
} from '#loop';
import { type BranchReview, ownCheck, type Session, withGatesOf } from '#project';
import { prepareTip } from '#worktrees';
import { gates } from './gates/check.js';
import { projectGraph } from './guards/graph.js';
import { protectedFiles } from './guards/protected-files.js';
import { createChecks } from './list.js';
import { lookAtApp } from './live-qa/live.js';
import { type QaContext, QaMemory } from './live-qa/memory.js';
import { checkQa } from './live-qa/preflight.js';
import { findRange, type Range } from './review/branch-range.js';
import { partsOf, tasksOfBranch } from './review/branch-subjects.js';
import { review } from './review/review.js';
import { specCheck } from './spec/check.js';
import { testResults } from './test-results/check.js';

export interface ReviewOptions {
  branch?: string;
  base?: string;
  task?: string;
}

/** `ralph-review`: the gates and then the reviewer, on commits that exist already. It changes no branch and no file. */
export async function reviewBranch(asked: Session, options: ReviewOptions): Promise<boolean> {
  const { workspace, project, emit } = asked;
  const repository = await openRepository(workspace.root);
  const range = await findRange(asked, repository, options);
  const inputs = await Inputs.open(repository, project);
  // To ask for a review is to want one, whatever the loop is set to.
  const settings = { ...project.settings, review: { ...project.settings.review, when: 'always' as const } };
  const session = withGatesOf(await inputs.backlogIfAny(range.commit), { ...asked, project: { ...project, settings } });
  checkLayers(session, undefined);
  const agents = roster(settings, 'reviewer');
  checkAgents(session, agents, { reviews: true });
  await checkQa(session);
  emit({ type: 'branch-review-started', ...range, settings });
  for (const text of limitCaveats(session, agents)) emit({ type: 'warning', text });
  return withLease(session, repository, { workers: 1 }, async (lease, lock) => {
    lease.watchProcesses();
    const memory = new QaMemory();
    const withChecks = { ...session, checks: createChecks(memory) };
    const [worker] = await openWorkers(withChecks, lease, { options: {}, inputs }, 'ralph/review');
    const result = await reviewRange({ ...worker, memory }, range, options.task, lock.releaseForAgent);
    emit({ type: 'branch-reviewed', result });
    if (worker.meter.usage.calls > 0) emit({ type: 'notice', text: describeUsage(worker.meter.usage) });
    return result.ok;
  });
}

async function reviewRange(
  context: CheckContext & QaContext,
  range: Range,
  id: string | undefined,
  unlocked: Unlocked,
): Promise<BranchReview> {
  const { base, commit } = range;
  const { project } = context;
  const tasks = await tasksOfBranch(context, range, id);
  const job = ownJob({ id: 'branch', title: range.branch, mayChange: tasks.flatMap(({ mayChange }) => mayChange) });
  const evidence: Evidence[] = [];
  const draft = { ...(await diffOf(context.repository, job, { base, commit, ref: '' })), evidence };
  const changed = workPaths(project, draft).filter((path) => ![project.knownIssues, project.followUps].includes(path));
  const parts = await partsOf(context, range, tasks, changed, id !== undefined);
  const rejection = await gateBranch(
    context,
    draft,
    parts.flatMap((part) => (part.kind === 'task' ? part.job : [])),
  );
  const reviews: Review[] = [];
  const result = { ...range, gates: gatesIn(evidence), reviews };
  const fail = (failure: string): BranchReview => ({ ...result, failure, ok: false });
  if (rejection) return fail(rejection.detail);
  if (parts.length === 0) return fail('The branch changes nothing but the backlog and notes.');

  const contest = contestIn(evidence);
  const weakenings = contest?.weakenings ?? [];
  const unclaimed =
    id === undefined ? weakenings.filter(({ path }) => !parts.some(({ paths }) => paths.has(path))) : [];
  let app: Evidence = { status: 'skipped' };
  try {
    for (const part of parts) {
      // A reviewer's test needs the gates' worktree, so the app may have been stopped for the last part.
      if (!app.release) app = await lookAtApp(context, { commit, tip: context.baseline.tip ?? base, label: 'branch' });
      if (app.status === 'failed') return fail(app.rejection.detail);
      const own = [
        ...weakenings.filter(({ path }) => part.paths.has(path)),
        ...(part === parts.at(-1) ? unclaimed : []),
      ];
      const subject = { ...part, base, commit, evidence: [...evidence, app], round: 1, attempt: 1 };
      const ownContest = own.length > 0 ? { ...contest, weakenings: own } : undefined;
      reviews.push((await review(context, { ...subject, contest: ownContest }, unlocked)).result);
    }
  } catch (error) {
    // A limit or a provider has stopped it, and the verdicts so far are paid for.
    if (!(error instanceof RalphError) || reviews.length === 0) throw error;
    return fail(error.message);
  } finally {
    await releaseAll([...evidence, app]);
  }
  return { ...result, ok: reviews.every(({ outcome }) => outcome === 'approved') };
}

async function gateBranch(context: CheckContext, draft: Draft, tasks: Task[]): Promise<Rejection | undefined> {
  const { base, commit } = draft.work;
  // A project that the branch brings has no earlier state to be compared with.
  const isNew = (await listPaths(context.repository, base, [context.project.root])).length === 0;
  await checkTip(context, isNew ? commit : base);
  await runChecks(context, [protectedFiles], draft);
  await prepareTip(context.gateSite, commit);
  const surveyed = await surveyCommit(context, base, commit);
  if ('rejection' in surveyed) return surveyed.rejection;
  const verifications = {
    async run(): Promise<Evidence> {
      const layers = tasks.flatMap((task) => ownCheck(context, task));
      const results = await runOnTip(context, commit, layers, 'branch');
      const broken = results.filter(({ status }) => status === 'failed');
      return { ...passedUnless(broken.length > 0 ? gateRejection(broken) : undefined), layers, gates: results };
    },
  };
  const candidate = { ...(await candidateOf(context, draft, surveyed)), asWritten: draft, label: 'branch' };
  return runChecks(context, [projectGraph, gates, specCheck(), testResults, verifications], candidate);
}
