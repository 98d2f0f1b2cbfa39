import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Job } from '#core';
import type { Project } from '#project';

/** Whether the task's `mayChange` names a path: from the workspace root or the project's, as a glob or as a folder. */
export function mayChange({ project }: { project: Project }, job: Job): (path: string) => boolean {
  const globs = job.mayChange.map((glob) => posix.normalize(glob.trim().replaceAll('\\', '/')).replace(/\/$/, ''));
  const named = globs.flatMap((glob) => [glob, posix.join(project.root, glob)]);
  const matchers = named
    .filter((glob) => !glob.includes('!'))
    .map((glob) => picomatch([glob, `${glob}/**`], { dot: true }));
  // A path such as app/[id]/page.test.ts is no glob to the person who wrote it.
  return (path) => named.includes(path) || matchers.some((matches) => matches(path));
}
