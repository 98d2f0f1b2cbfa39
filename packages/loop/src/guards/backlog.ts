import { type Backlog, readBacklog } from '#backlog';
import { RalphError } from '#config';
import { readFiles } from '#git';
import { type Diff, pathsOf } from './diff.js';

/** An attempt may change its own task's status and notes, and nothing else in the backlog. */
export async function backlogGuard(diff: Diff): Promise<string[]> {
  const file = diff.run.project.backlog;
  const edited = await editedBacklog(diff);
  if (edited === undefined) return [];
  if (typeof edited === 'string') return [edited];
  const original = await diff.run.inputs.backlog(diff.work.base);
  return original
    .changesBeyond(diff.job, edited)
    .map((change) => `${file} ${change}. Only this task's own status and notes may change.`);
}

/** Undefined when the attempt left the backlog alone, and a sentence when it left none that can be read. */
export async function editedBacklog({ run, work, changes }: Diff): Promise<Backlog | string | undefined> {
  const file = run.project.backlog;
  if (!pathsOf(changes).includes(file)) return undefined;
  const bytes = (await readFiles(run.repository, work.commit, [file])).get(file);
  try {
    return bytes ? readBacklog(file, bytes) : `${file}, the backlog, was deleted or moved.`;
  } catch (error) {
    if (!(error instanceof RalphError)) throw error;
    return `${file}, the backlog, can no longer be read: ${error.message}`;
  }
}
