import { type Backlog, fetchBacklog } from '#backlog';
import { RalphError } from '#config';
import { listed } from '#core';
import {
  branchTip,
  currentBranch,
  hasChangesOf,
  isAncestor,
  isDefaultBranch,
  isValidBranchName,
  listPaths,
  readFiles,
  type Repository,
  trailersBetween,
  unfinishedOperation,
} from '#git';
import { backlogInCheckout, Landings } from '#inputs';
import { allProjects, type Project, idInTrailer, trailerValue } from '#project';
import { hasWorkOf } from '#state';
import { reopeningsBetween } from '../by-hand/reopenings.js';
import type { GroupSession } from '../worker.js';

export interface BranchPlan {
  name: string;
  /** Undefined when the branch is yet to be made. */
  tip: string | undefined;
  /** The commit that the run starts from, and the one that the user's checkout is at. */
  start: string;
  head: string;
  switches: boolean;
}

/** The branch is fixed at the start. From the default branch or a detached HEAD the run goes to one of its own. */
export async function planBranch(
  session: GroupSession,
  repository: Repository,
  asked: string | undefined,
  backlog: Pick<Backlog, 'file' | 'branchName'>,
): Promise<BranchPlan> {
  const operation = unfinishedOperation(repository.gitDirectory);
  if (operation)
    throw new RalphError(
      `A ${operation} is in progress in ${repository.root}. Finish it, or end it with \`git ${operation} ${operation === 'bisect' ? 'reset' : '--abort'}\`, and run again.`,
    );
  const head = await repository.git.text(['rev-parse', 'HEAD']);
  const current = await currentBranch(repository);
  const stays = current !== undefined && !(await isDefaultBranch(repository, current, session.workspace.defaultBase));
  const { project, group: { others = [] } = {} } = session;
  const wanted = asked ?? (stays ? current : (backlog.branchName ?? ownName(project)));
  if (!(await isValidBranchName(repository, wanted))) {
    throw new RalphError(
      `${asked === undefined ? `${backlog.file}: "branchName"` : '--branch'} is ${JSON.stringify(wanted)}, which git does not allow as the name of a branch. Use one such as ${ownName(project)}.`,
    );
  }
  const switches = asked === undefined && wanted !== current;
  let branch = switches
    ? await firstUnmerged(project, repository, wanted, head)
    : { name: wanted, tip: await branchTip(repository, wanted) };
  if (switches && !branch.tip) branch = (await sharedBefore(session, repository, head)) ?? branch;
  // The projects of one command share the branch of whichever went first, and another may go first this time.
  for (const other of switches ? others : []) {
    const name = branch.tip ? undefined : branchNameOf(repository, other);
    const theirs = name && name !== current ? await firstUnmerged(other, repository, name, head) : undefined;
    if (theirs?.tip) branch = theirs;
  }
  return { ...branch, start: branch.tip ?? head, head, switches };
}

/** Throws when the command's shared branch would have tasks done again that wait on this project's own. */
export async function checkNothingIsRedone(
  project: Project,
  repository: Repository,
  shared: BranchPlan,
  { branchName, tasks }: Backlog,
): Promise<void> {
  const { name, tip } = await firstUnmerged(project, repository, branchName ?? ownName(project), shared.start);
  const landed = tip ? await trailersBetween(repository, 'Ralph-Task', [`${shared.start}..${tip}`]) : [];
  const redone = tasks.filter(({ id, status }) => status === 'open' && landed.includes(trailerValue(project, id)));
  if (redone.length === 0) return;
  throw new RalphError(
    `This command builds on ${shared.name}, where these tasks are open although ${name} has them done:\n${listed(redone.map(({ id }) => id))}\nMerge ${name} into ${shared.name}, or delete it to have them done again.`,
  );
}

/** The unmerged branch of another project that an earlier command put this one's tasks on. On a new branch they would be done again. */
async function sharedBefore(
  session: GroupSession,
  repository: Repository,
  head: string,
): Promise<Pick<BranchPlan, 'name' | 'tip'> | undefined> {
  const { project } = session;
  const hasOwnTask = (tips: string): Promise<boolean> => hasWorkOf(project, repository, [tips, `^${head}`]);
  if (!(await hasOwnTask('--branches'))) return undefined;
  const names = await repository.git.text(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']);
  const existing = new Set(names.split('\n'));
  for (const name of new Set(allProjects(session).map((other) => branchNameOf(repository, other)))) {
    const theirs = name && existing.has(name) ? await firstUnmerged(project, repository, name, head) : undefined;
    if (theirs?.tip && (await hasOwnTask(theirs.tip))) return theirs;
  }
  return undefined;
}

function ownName({ name }: Project): string {
  return `ralph/${name.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^-|-$/g, '')}`;
}

/** Undefined for a project without a backlog that can be read, which its own run reports. */
function branchNameOf({ workspaceRoot }: Repository, project: Project): string | undefined {
  try {
    const backlog = backlogInCheckout(workspaceRoot, project);
    return backlog && (backlog.branchName ?? ownName(project));
  } catch (error) {
    if (error instanceof RalphError) return undefined;
    throw error;
  }
}

async function firstUnmerged(
  project: Project,
  repository: Repository,
  wanted: string,
  head: string,
): Promise<Pick<BranchPlan, 'name' | 'tip'>> {
  for (let suffix = 1; ; suffix++) {
    const name = suffix === 1 ? wanted : `${wanted}-${suffix}`;
    const tip = await branchTip(repository, name);
    if (!tip || !(await isMerged(project, repository, tip, head))) return { name, tip };
  }
}

/** A squash or a rebase leaves no ancestry. Then the branch is merged if the backlog here has all its tasks done. */
async function isMerged(project: Project, repository: Repository, tip: string, head: string): Promise<boolean> {
  const landedIn = async (range: string[]): Promise<string[]> => trailersBetween(repository, 'Ralph-Task', range);
  // A branch at this very commit is either new and empty, or was merged by a fast-forward.
  if (tip === head) return (await landedIn(['-1', tip])).length > 0;
  if (await isAncestor(repository, tip, head)) return true;
  const ids = (await landedIn([`${head}..${tip}`])).flatMap((value) => idInTrailer(project, value) ?? []);
  const { isRedoing, isReopenedHere } = await reopeningsBetween(project, repository, { head, tip, ids });
  if (isRedoing) return hasChangesOf(repository, head, tip);
  if (project.settings.tracker || project.backlogCandidates.length === 0) {
    const landingOf = await new Landings(repository, project).at(head);
    return (ids.length > 0 && ids.every((id) => landingOf({ id }))) || hasChangesOf(repository, head, tip);
  }
  const [here, there] = await Promise.all(
    [head, tip].map((commit) =>
      fetchBacklog(
        project.backlog,
        {
          read: (paths) => readFiles(repository, commit, paths),
          list: (folders) => listPaths(repository, commit, folders),
        },
        { allowEmpty: true },
      ),
    ),
  );
  // An ignored backlog is the same on every branch, and a branch may hold only the tasks of other projects.
  if (ids.length === 0 || !here || !there) return hasChangesOf(repository, head, tip);
  const [tasksHere, tasksThere] = [here.tasks, there.tasks];
  if (ids.every((id) => isReopenedHere(id) || tasksHere.some((task) => task.id === id && task.status === 'done')))
    return true;
  // Ids start again in a new backlog. One that shares no task with the branch's has nothing to resume there.
  return (
    !tasksHere.some(({ id, title }) => tasksThere.some((task) => task.id === id && task.title === title)) &&
    tasksThere.every(({ status }) => status !== 'open')
  );
}
