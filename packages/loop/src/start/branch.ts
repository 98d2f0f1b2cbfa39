import { type Backlog, readBacklog } from '#backlog';
import { RalphError } from '#config';
import {
  branchTip,
  currentBranch,
  isAncestor,
  isDefaultBranch,
  isValidBranchName,
  readFiles,
  type Repository,
  trailersBetween,
  unfinishedOperation,
} from '#git';
import type { Session } from '../run.js';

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
  session: Session,
  repository: Repository,
  asked: string | undefined,
  backlog: Backlog,
): Promise<BranchPlan> {
  const operation = unfinishedOperation(repository.gitDirectory);
  if (operation)
    throw new RalphError(
      `A ${operation} is in progress in ${repository.root}. Finish it, or end it with \`git ${operation} ${operation === 'bisect' ? 'reset' : '--abort'}\`, and run again.`,
    );
  const head = await repository.git.text(['rev-parse', 'HEAD']);
  const current = await currentBranch(repository);
  const stays = current !== undefined && !(await isDefaultBranch(repository, current, session.workspace.defaultBase));
  const own = `ralph/${session.project.name.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^-|-$/g, '')}`;
  const wanted = asked ?? (stays ? current : (backlog.branchName ?? own));
  if (!(await isValidBranchName(repository, wanted))) {
    throw new RalphError(
      `${asked === undefined ? `${backlog.file}: "branchName"` : '--branch'} is ${JSON.stringify(wanted)}, which git does not allow as the name of a branch. Use one such as ${own}.`,
    );
  }
  const switches = asked === undefined && wanted !== current;
  for (let suffix = 1; ; suffix++) {
    const name = suffix === 1 ? wanted : `${wanted}-${suffix}`;
    const tip = await branchTip(repository, name);
    if (!switches || !tip || !(await isMerged(session, repository, tip, head)))
      return { name, tip, start: tip ?? head, head, switches };
  }
}

/** A squash or a rebase leaves no ancestry. Then the branch is merged if the backlog here has all its tasks done. */
async function isMerged({ project }: Session, repository: Repository, tip: string, head: string): Promise<boolean> {
  const landedIn = async (range: string[]): Promise<string[]> => trailersBetween(repository, 'Ralph-Task', range);
  // A branch at this very commit is either new and empty, or was merged by a fast-forward.
  if (tip === head) return (await landedIn(['-1', tip])).length > 0;
  if (await isAncestor(repository, tip, head)) return true;
  const ids = (await landedIn([`${head}..${tip}`])).flatMap((name) =>
    name.startsWith(`${project.name}/`) ? name.slice(project.name.length + 1) : [],
  );
  const [here, there] = await Promise.all(
    [head, tip].map(async (commit) => (await readFiles(repository, commit, [project.backlog])).get(project.backlog)),
  );
  if (ids.length === 0 || !here || !there) return false;
  const [tasksHere = [], tasksThere = []] = [here, there].map((bytes) => readBacklog(project.backlog, bytes).tasks);
  if (ids.every((id) => tasksHere.some((task) => task.id === id && task.status === 'done'))) return true;
  // Ids start again in a new backlog. One that shares no task with the branch's has nothing to resume there.
  return (
    !tasksHere.some(({ id, title }) => tasksThere.some((task) => task.id === id && task.title === title)) &&
    tasksThere.every(({ status }) => status !== 'open')
  );
}
