import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkRunnable } from '#backlog';
import { decodeLossy, RalphError } from '#config';
import { allWaiting, currentBranch, isDefaultBranch, openRepository, type Repository } from '#git';
import { backlogInCheckout, finishedIssues } from '#inputs';
import type { Project } from '#project';
import { stateOf } from './claims.js';
import { Journal } from './journal.js';
import { storyStates } from './stories.js';

/**
 * The names of the projects whose `ralph-build`, given no flag, would surely succeed and change nothing. It only reads, and says no
 * where it would take a run to be sure.
 */
export async function finishedAmong(root: string, projects: Project[], defaultBase?: string): Promise<Set<string>> {
  const repository = await openRepository(root);
  const entries = projects.map((project) => ({ project, ...standingOf(root, project, repository) }));
  const names = entries.flatMap(({ branchName }) => branchName ?? []);
  const finished = new Set(entries.flatMap(({ project, isFinished }) => (isFinished ? project.name : [])));
  if (finished.size === 0 || (await allWaiting(repository)).some(({ state }) => state === 'waits')) return new Set();
  return (await mayResumeBranch(repository, names, defaultBase)) ? new Set() : finished;
}

function standingOf(
  root: string,
  project: Project,
  repository: Repository,
): { isFinished: boolean; branchName?: string } {
  try {
    const backlog = backlogInCheckout(root, project);
    // Only the network could tell whether a tracker has a new ticket.
    if (!backlog || project.settings.tracker) return { isFinished: !backlog };
    checkRunnable(backlog);
    const journal = new Journal(stateOf(repository, project.name));
    const file = join(root, project.knownIssues);
    const knownIssues = existsSync(file) ? decodeLossy(readFileSync(file)) : '';
    const isFinished =
      backlog.tasks.every(({ status }) => status !== 'open') &&
      storyStates({ project, journal }, backlog, knownIssues).length === 0 &&
      journal.endOwedSince(project.name) === undefined &&
      finishedIssues(knownIssues, backlog.tasks).length === 0 &&
      journal.bookkeeping.length === 0 &&
      !journal.landing &&
      !journal.services &&
      !journal.tasks().some(({ progress }) => progress.candidate || progress.stage === 'working');
    return { isFinished, branchName: backlog.branchName };
  } catch (error) {
    if (error instanceof RalphError) return { isFinished: false };
    throw error;
  }
}

/** From the default branch a run goes to an unmerged one of the loop's, whose backlog is not the checkout's. */
async function mayResumeBranch(repository: Repository, names: string[], defaultBase?: string): Promise<boolean> {
  const current = await currentBranch(repository);
  if (current !== undefined && !(await isDefaultBranch(repository, current, defaultBase))) return false;
  const unmerged = await repository.git.text(['branch', '--no-merged=HEAD', '--format=%(refname:lstrip=2)']);
  return unmerged.split('\n').some((branch) => ['ralph/', ...names].some((name) => branch.startsWith(name)));
}
