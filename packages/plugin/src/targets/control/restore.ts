import { posix } from 'node:path';
import { quote } from 'shell-quote';
import { didYouMean, RalphError } from '#config';
import { listed, repairId, updateId } from '#core';
import {
  applyToCheckout,
  changesBetween,
  commitTree,
  editTree,
  pathOf,
  pathsOf,
  refName,
  type Repository,
  undoing,
} from '#git';
import { commandFor, type Session } from '#project';
import { type SavedRef, savedRefs } from '#state';

/** Puts a task's last saved attempt, or the one that a ref names, into the user's checkout as uncommitted changes. */
export async function restore(session: Session, repository: Repository, name: string): Promise<string> {
  const { project } = session;
  const all = (await savedRefs(repository, project.name)).filter(({ isAttempt }) => isAttempt);
  const own = all.filter((ref) => ref.name === name || ref.task === posix.basename(refName(name)));
  for (const ref of own.toReversed()) {
    const work = await withoutBacklog(repository, ref, project.backlogFiles);
    if (!work) continue;
    const result = await applyToCheckout(repository, work.commit);
    if ('inTheWay' in result) {
      throw new RalphError(
        `Nothing is restored, since your own uncommitted or ignored files are in the way:\n${listed(result.inTheWay)}\nCommit, stash or move them.`,
      );
    }
    const others = own.filter((other) => other !== ref).map((other) => other.name);
    return [
      `The work of ${ref.name} is in your checkout, unchecked and uncommitted:\n${listed(work.paths)}`,
      ...(result.conflicts.length > 0 ? [`Resolve the conflict markers in:\n${listed(result.conflicts)}`] : []),
      ...(others.length > 0 ? [`--restore also takes the name of another attempt:\n${listed(others)}`] : []),
      ...(name === ref.name || name === repairId || name === updateId
        ? []
        : [`Next: finish it, commit it, and run ${commandFor(session, 'control')} --done=${quote([name])}`]),
    ].join('\n');
  }
  if (own.length > 0)
    throw new RalphError(`No saved attempt of ${name} changed a file, so there is nothing to restore.`);
  const tasks = [...new Set(all.map(({ task }) => task))];
  const hint = didYouMean(name, tasks) || (tasks.length > 0 ? ` These tasks have one:\n${listed(tasks)}` : '');
  throw new RalphError(`${project.name} has no saved attempt for ${JSON.stringify(name)}.${hint}`);
}

/** An agent may have called its task done, and nothing has proven that. Undefined when it changed nothing else. */
async function withoutBacklog(
  repository: Repository,
  { id }: SavedRef,
  backlogFiles: string[],
): Promise<{ commit: string; paths: string[] } | undefined> {
  const changes = await changesBetween(repository, `${id}^`, id);
  const paths = pathsOf(changes).filter((path) => !backlogFiles.includes(path));
  if (paths.length === 0) return undefined;
  const edits = undoing(changes.filter((change) => backlogFiles.includes(pathOf(change))));
  const tree = edits.length > 0 ? await editTree(repository, id, edits) : id;
  return { commit: await commitTree(repository, tree, `${id}^`, 'Work to restore'), paths };
}
