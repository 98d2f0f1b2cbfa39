import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Rejection } from '../journal.generated.js';
import type { Weakening } from '../judges/index.js';
import type { Job, Run } from '../run.js';
import { listed } from '../text.js';

/** Whether the task's `mayChange` names a path: from the workspace root or the project's, as a glob or as a folder. */
export function mayChange({ project }: Pick<Run, 'project'>, job: Job): (path: string) => boolean {
  const globs = job.mayChange.map((glob) => posix.normalize(glob.trim().replaceAll('\\', '/')).replace(/\/$/, ''));
  const named = globs.flatMap((glob) => [glob, posix.join(project.root, glob)]);
  const matchers = named
    .filter((glob) => !glob.includes('!'))
    .map((glob) => picomatch([glob, `${glob}/**`], { dot: true }));
  // A path such as app/[id]/page.test.ts is no glob to the person who wrote it.
  return (path) => named.includes(path) || matchers.some((matches) => matches(path));
}

export function contested(job: Job, weakenings: Weakening[]): Rejection {
  const findings = [...new Set(weakenings.map(({ path, reason }) => `${path} ${reason}.`))];
  const paths = [...new Set(weakenings.map(({ path }) => path))].slice(0, 10);
  const waysOut = `Leave what judges the work as it is, and make the code pass. If the task really calls for this change, a person must allow it: with "mayChange": ${JSON.stringify(paths)} on ${job.id} in the backlog, or by reviewing the saved work and committing it.`;
  const more = findings.length > 1 ? ` (And ${findings.length - 1} more.)` : '';
  return { kind: 'guard', summary: `${findings[0]}${more}`, detail: `${listed(findings)}\n\n${waysOut}` };
}
