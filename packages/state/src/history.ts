import { foreignId } from '#backlog';
import { type Progress, repairId, type TaskState, updateId } from '#core';
import {
  branchTip,
  currentBranch,
  findCommits,
  findDefaultBranch,
  isAncestor,
  openRepository,
  type Repository,
  resolveNames,
} from '#git';
import { backlogInCheckout } from '#inputs';
import { projectNamed, type Scope, trailerValue } from '#project';
import type { ProjectOnBranch } from './branch-contents.js';
import { stateOf } from './claims.js';
import { Journal } from './journal.js';
import { readUnmerged } from './unmerged.js';

/** What git and the journal know of a project's work, beyond the backlog in the checkout. */
export interface History {
  repository: Repository;
  /** The commit of each name that was asked for, or that is named here, where git still has it. */
  commits: Map<string, string>;
  /** The one that was asked for, or else the checkout's. */
  branch?: string;
  branchExists: boolean;
  /** The branch has unmerged commits that the checkout lacks, as after `--branch` or a switch. */
  isElsewhere: boolean;
  /** The default branch, where there is one that is not the run's own. */
  base?: string;
  /** The commit of a task on the branch that the base lacks, whichever clone made it, and however it was rebased. */
  unmerged: (id: string) => string | undefined;
  /** All the commits that the base lacks. A repair's has no task's trailer. */
  ahead: Set<string>;
  /** The last of those, on which no check has run. */
  unchecked: string[];
  /** The other projects that have work among them. */
  others: ProjectOnBranch[];
  /** The ref of a task's latest saved work, for the tasks that have not landed. */
  savedWork: Map<string, string>;
  /** The tasks whose saved work changes a file. */
  restorable: Set<string>;
  /** Tasks have landed on which the end layers have not passed. */
  owesEnd: boolean;
  /** How far `--update` has come with a merge that has not landed. */
  owedMerge?: Progress['stage'];
  /** The end layers have failed. Once the repair is given up, only `--retryFailed` starts another. */
  failedProof?: { isGivenUp: boolean };
}

export async function readHistory(scope: Scope, branch: string | undefined, names: string[]): Promise<History> {
  const { workspace, project } = scope;
  const repository = await openRepository(workspace.root);
  const journal = new Journal(stateOf(repository, project.name));
  const savedWork = new Map(
    journal
      .tasks()
      .flatMap(({ project: owner, id, progress: { work, savedAs = work?.ref } }) =>
        owner === project.name && savedAs ? [[id, savedAs] as const] : [],
      ),
  );
  const tipName = branch === undefined ? 'HEAD' : ((await branchTip(repository, branch)) ?? `refs/heads/${branch}`);
  const found = await findDefaultBranch(repository, workspace.defaultBase);
  const commits = await findCommits(repository, ['HEAD', tipName, ...savedWork.values(), ...names]);
  const tip = commits.get(tipName);
  const local = found?.name === branch ? undefined : found?.local;
  // Commits of the remote's default branch that were merged in are not the branch's work, though the local one lacks them.
  const shared =
    tip && found && local && local !== found.commit && (await repository.git.ask(['merge-base', found.commit, tip]));
  const isLocalCurrent = !!local && (!shared || (await isAncestor(repository, shared, local)));
  const base = [isLocalCurrent ? found?.name : undefined, found?.label].find(
    (name) => name !== undefined && name !== branch,
  );
  const merged = [found?.commit ?? [], local ?? []].flat();
  const contents = tip && base ? await readUnmerged(scope, repository, tip, merged) : undefined;
  const { commits: ahead = [], projects = [], unchecked = [] } = contents ?? {};
  const byTrailer = new Map(ahead.flatMap(({ commit, job }) => (job?.isTask ? [[job.trailer, commit] as const] : [])));
  const current = await currentBranch(repository);
  const isElsewhere = !!tip && ahead.length > 0 && (branch ?? current) !== current;
  const proof = journal.lastProof(project.name)?.result;
  const owesEnd = journal.endOwedSince(project.name) !== undefined;
  const repair = journal.progress(project.name, repairId)?.stage;
  const merging = journal.progress(project.name, updateId)?.stage;
  const isMergeOwed = merging && tip && found && !(await isAncestor(repository, found.commit, tip));
  return {
    repository,
    commits,
    branch: branch ?? current,
    branchExists: tip !== undefined,
    isElsewhere: isElsewhere && !(await isAncestor(repository, tip, 'HEAD')),
    base,
    unmerged: (id) => byTrailer.get(trailerValue(project, id)),
    ahead: new Set(ahead.map(({ commit }) => commit)),
    unchecked,
    others: projects.filter((other) => other.project.name !== project.name),
    savedWork,
    restorable: await withChanges(repository, savedWork),
    owesEnd,
    owedMerge: isMergeOwed ? merging : undefined,
    failedProof:
      owesEnd && proof?.status === 'failed' ? { isGivenUp: repair === 'failed' || repair === 'blocked' } : undefined,
  };
}

/** An attempt is saved even if it changed nothing. */
async function withChanges({ git }: Repository, savedWork: Map<string, string>): Promise<Set<string>> {
  const names = [...savedWork.values()].flatMap((ref) => [`${ref}^{tree}`, `${ref}^^{tree}`]);
  const trees = names.length > 0 ? await resolveNames(git, names) : [];
  return new Set([...savedWork.keys()].filter((_, index) => trees[2 * index] !== trees[2 * index + 1]));
}

export interface Need {
  /** As the backlog writes it: `lib:US-003`. */
  id: string;
  title: string;
  state: TaskState['state'] | 'unknown';
}

/** The tasks of other projects that these depend on, as the checkout has them. */
export function needsOf(scope: Scope, states: TaskState[]): Need[] {
  const own = new Set(states.map(({ task }) => task.id));
  const backlogs = new Map<string, Map<string, TaskState['task']>>();
  return [...new Set(states.flatMap(({ task }) => task.dependsOn))]
    .filter((name) => !own.has(name))
    .map((name) => {
      const { project = '', id = '' } = foreignId(name) ?? {};
      if (!backlogs.has(project)) backlogs.set(project, tasksOf(scope, project));
      const task = backlogs.get(project)?.get(id);
      return { id: name, title: task?.title ?? '', state: task?.status ?? 'unknown' };
    });
}

function tasksOf(scope: Scope, name: string): Map<string, TaskState['task']> {
  try {
    const project = projectNamed(scope, name);
    const tasks = (project && backlogInCheckout(scope.workspace.root, project)?.tasks) ?? [];
    return new Map(tasks.map((task) => [task.id, task]));
  } catch {
    // That project's own report says what is wrong with its backlog.
    return new Map();
  }
}
