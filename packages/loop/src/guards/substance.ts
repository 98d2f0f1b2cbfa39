import { posix } from 'node:path';
import type { Rejection } from '../journal.generated.js';
import { type Diff, pathsOf } from './diff.js';

/** The changed paths that are neither the loop's bookkeeping nor an agent's notes to itself. */
export function workPaths({ run, job, changes }: Diff): string[] {
  const { backlog, learnings } = run.project;
  const taskText = [job.title, job.description, ...job.criteria].join('\n').toLowerCase();
  const isNotes = (name: string): boolean =>
    /^(progress\.(txt|md)|notes\.md|learnings\.md)$/.test(name) && !taskText.includes(name);
  return pathsOf(changes).filter(
    (path) => path !== backlog && path !== learnings && !isNotes(posix.basename(path).toLowerCase()),
  );
}

/** Done is decided by the diff. Without one, only the task's own check can show that there was nothing to do. */
export function checkSubstance(diff: Diff): Rejection | undefined {
  const { job, work, changes } = diff;
  if (workPaths(diff).length > 0 || (work.alreadyDone && job.verification)) return undefined;
  const summary = work.alreadyDone
    ? 'The attempt reported already-done, but the task has no "verification" command that could confirm it.'
    : changes.length > 0
      ? `The attempt changed only ${pathsOf(changes).join(' and ')}, which is no work on the task.`
      : 'The attempt changed no file.';
  return { kind: 'no-change', summary, detail: summary };
}
