import { posix } from 'node:path';
import type { Rejection } from '../journal.generated.js';
import type { Job } from '../run.js';
import { type Diff, pathsOf } from './diff.js';

export const noteNames = ['progress.txt', 'progress.md', 'notes.md', 'learnings.md'];

/** A file that the task names is its work, whatever else it may be. */
export function namesFile({ title, description, criteria }: Job, path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return [title, description, ...criteria].some((text) => text.toLowerCase().includes(name));
}

/** The changed paths that are neither the loop's bookkeeping nor an agent's notes to itself. */
export function workPaths({ run, job, changes }: Diff): string[] {
  const { backlogFiles, learnings } = run.project;
  const isNotes = (name: string): boolean => noteNames.includes(name) && !namesFile(job, name);
  return pathsOf(changes).filter(
    (path) => !backlogFiles.includes(path) && path !== learnings && !isNotes(posix.basename(path).toLowerCase()),
  );
}

/** Done is decided by the diff. Without one, only the task's own check can show that there was nothing to do. */
export function checkSubstance(diff: Diff): Rejection | undefined {
  const { job, work, changes } = diff;
  const hasOwnCheck = job.verification !== undefined || job.fieldRequirements.length > 0;
  if (workPaths(diff).length > 0 || (work.alreadyDone && hasOwnCheck)) return undefined;
  const summary = work.alreadyDone
    ? 'The attempt reported already-done, but the task has no "verification" command and no "field_requirements" that could confirm it.'
    : changes.length > 0
      ? `The attempt changed only ${pathsOf(changes).join(' and ')}, which is no work on the task.`
      : 'The attempt changed no file.';
  return { kind: 'no-change', summary, detail: summary };
}
