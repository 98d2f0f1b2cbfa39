import { updateId } from '#core';
import { findCommit, findDefaultBranch, isAncestor } from '#git';
import type { BranchPlan } from '../start/branch.js';
import type { Worker } from '../worker.js';
import type { Incoming } from './remote.js';

/**
 * What a merge was to bring that has passed and is not on the branch, as when the user committed while it waited. The work of
 * later tasks may rest on it, so any run makes it anew.
 */
export async function overtakenMerge(
  { repository, journal, project, workspace }: Pick<Worker, 'repository' | 'journal' | 'project' | 'workspace'>,
  { tip }: BranchPlan,
): Promise<Incoming | undefined> {
  const { stage, candidate } = journal.progress(project.name, updateId) ?? {};
  if (!tip || stage !== 'passed' || !candidate) return undefined;
  const commit = await findCommit(repository, `${candidate.commit}^2`);
  if (!commit || (await isAncestor(repository, commit, tip))) return undefined;
  const shared = await repository.git.ask(['merge-base', candidate.parent, tip]);
  const isOtherBranch = !shared || (shared !== candidate.parent && (await isAncestor(repository, shared, commit)));
  if (isOtherBranch) return undefined;
  const found = await findDefaultBranch(repository, workspace.defaultBase);
  const isOfDefault = found && (await isAncestor(repository, commit, found.commit));
  return { name: isOfDefault ? found.label : commit.slice(0, 12), commit };
}
