import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { updateId } from '#core';
import { acquireLock, findDefaultBranch, idsAt, isAncestor, type Lock, type Repository } from '#git';
import { hasBacklog } from '#project';
import { hasWorkOf, Journal, stateOf } from '#state';
import type { BranchPlan } from '../start/branch.js';
import type { BuildOptions, GroupSession } from '../worker.js';
import { overtakenMerge } from './overtaken.js';
import { findIncoming, type Incoming } from './remote.js';
import { forgetMerge } from './saved-merge.js';

/** Every project has a build. Of many in one command, only those with tasks, or with commits on a branch, have a merge to make. */
export async function takesPartInUpdate(session: GroupSession, repository: Repository): Promise<boolean> {
  const { project, group, workspace } = session;
  if (!group || hasBacklog(project) || session.trackers?.length || existsSync(stateOf(repository, project.name)))
    return true;
  const merged = (await findDefaultBranch(repository, workspace.defaultBase))?.allTips.map((id) => `^${id}`) ?? [];
  return hasWorkOf(project, repository, ['HEAD', '--branches', ...merged]);
}

/** One build merges, and the others begin once it has. They would only move the branch under its coder. */
export async function awaitTurn({ project, signal, emit }: GroupSession, repository: Repository): Promise<Lock> {
  const lock = await acquireLock(join(repository.stateDirectory, 'update'), project.name, signal, (other) =>
    emit({ type: 'notice', text: `Waiting for ${other} to merge the default branch` }),
  );
  let isHeld = true;
  return {
    release() {
      if (isHeld) lock.release();
      isHeld = false;
    },
  };
}

/** What this build is to merge, if anything. */
export async function planUpdate(
  session: GroupSession,
  { dryRun, update }: BuildOptions,
  { repository, journal }: { repository: Repository; journal: Journal },
  { branch, hasTasks }: { branch: BranchPlan; hasTasks: boolean },
): Promise<Incoming | undefined> {
  const { project, group, emit } = session;
  if (!update) return overtakenMerge({ ...session, repository, journal }, branch);
  if (!dryRun && isAnothersTurn(session, repository, journal)) return undefined;
  if (!branch.tip && !hasTasks && !hasBacklog(project))
    return void emit({ type: 'notice', text: `Nothing to merge: ${project.name} has no branch yet` });
  const incoming = await findIncoming(session, repository, branch, { fetches: !dryRun });
  if (incoming && !(await isAncestor(repository, incoming.commit, branch.start))) {
    const backlogAt = async (commit: string): Promise<string> =>
      (await idsAt(repository, commit, project.backlogFiles)).join();
    // A branch that would hold the merge alone is not worth making.
    if (!branch.tip && !hasTasks && (await backlogAt(incoming.commit)) === (await backlogAt(branch.start)))
      return undefined;
    if (!dryRun) group?.update({ updates: true });
    return incoming;
  }
  const asOf = dryRun ? ', as of the last fetch' : '';
  if (incoming)
    emit({
      type: 'notice',
      text: `Nothing to merge: ${branch.name} has ${incoming.name} at ${incoming.commit.slice(0, 7)}${asOf}`,
    });
  if (dryRun) return undefined;
  if (branch.tip) group?.update({ updates: true });
  await forgetMerge({ repository, project, journal }, branch.start);
  return undefined;
}

/** A merge that another project's coders have begun stays that project's, with its attempts and its work. */
function isAnothersTurn({ group, project }: GroupSession, repository: Repository, journal: Journal): boolean {
  if (!group) return false;
  if ([...group.registry.entries().values()].some(({ updates }) => updates)) return true;
  const hasBegun = ({ name }: { name: string }): boolean =>
    new Journal(stateOf(repository, name)).progress(name, updateId) !== undefined;
  return !journal.progress(project.name, updateId) && group.others.some(hasBegun);
}
