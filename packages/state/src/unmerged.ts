import { RalphError } from '#config';
import { hasChangesOf, type Repository } from '#git';
import { Inputs } from '#inputs';
import { type Project, type Scope, trailerValue } from '#project';
import { type BranchContents, jobTrailers, readBranchContents } from './branch-contents.js';

/** Whether one of the commits that `git rev-list` gives for `range` has one of these trailers for the project. */
export async function hasWorkOf(
  project: Project,
  { git }: Repository,
  range: string[],
  trailers = ['Ralph-Task'],
): Promise<boolean> {
  const patterns = trailers.map((key) => `--grep=${key}: ${trailerValue(project, '')}`);
  return (await git.text(['rev-list', '-1', '--fixed-strings', ...patterns, ...range, '--'])) !== '';
}

/**
 * What a branch holds that is in none of the default branch's tips, if the project has work among that. A squash or a rebase leaves no
 * ancestry, and counts as merged too.
 */
export async function readUnmerged(
  scope: Scope,
  repository: Repository,
  tip: string,
  bases: string[],
): Promise<BranchContents | undefined> {
  const range = [tip, ...bases.map((base) => `^${base}`)];
  if (!(await hasWorkOf(scope.project, repository, range, jobTrailers))) return undefined;
  const contents = await readBranchContents(scope, repository, { tip, merged: bases });
  const squashed: string[] = [];
  for (const base of new Set(bases)) {
    const fork = await repository.git.ask(['merge-base', base, tip]);
    if (fork === undefined || fork === base) continue;
    if (await hasChangesOf(repository, base, tip)) return undefined;
    squashed.push(...(await doneSince(repository, contents, fork, base)));
  }
  return squashed.length > 0
    ? readBranchContents(scope, repository, { tip, merged: [...bases, ...squashed] })
    : contents;
}

/**
 * The last commit of the branch's opening tasks that the base has got done since the fork. That tells a squash whose conflicts were
 * resolved, or after which the branch went on.
 */
async function doneSince(
  repository: Repository,
  { commits, projects }: BranchContents,
  fork: string,
  base: string,
): Promise<string[]> {
  const arrived = new Set<string>();
  for (const { project, titles } of projects) {
    const inputs = await Inputs.open(repository, project);
    const doneAt = async (commit: string): Promise<string[]> => {
      const backlog = await inputs.backlogIfAny(commit).catch((error: unknown) => {
        if (!(error instanceof RalphError)) throw error;
      });
      const done = backlog?.tasks.filter(({ id, title, status }) => status === 'done' && titles.get(id) === title);
      return done?.map(({ id }) => trailerValue(project, id)) ?? [];
    };
    const before = new Set(await doneAt(fork));
    for (const name of await doneAt(base)) if (!before.has(name)) arrived.add(name);
  }
  let last: string[] = [];
  for (const { commit, job } of commits) {
    if (!job?.isTask) continue;
    // A task's second commit is from after it was reopened.
    if (!arrived.delete(job.trailer)) break;
    last = [commit];
  }
  return last;
}
