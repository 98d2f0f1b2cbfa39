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

/** What an attempt did to its judges beyond its `mayChange`. Only a reviewer can let that land. */
export interface Contest {
  weakenings: Weakening[];
  /** How the gates fail with the judges as they were. */
  withOldJudges?: string;
}

/** The refusal of a contest, where no reviewer is to rule on it. */
export function refuseUnreviewed(run: Run, job: Job, { weakenings, withOldJudges }: Contest): Rejection | undefined {
  if (weakenings.length === 0 || run.project.settings.review.when !== 'never') return undefined;
  const findings = [...new Set(weakenings.map(({ path, reason }) => `${path} ${reason}.`))];
  const paths = [...new Set(weakenings.map(({ path }) => path))].slice(0, 10);
  const waysOut = `Leave what judges the work as it is, and make the code pass. If the task really calls for this change, a person must allow it: with "mayChange": ${JSON.stringify(paths)} on ${job.id} in the backlog, or with review: 'contested' in ralph.config.ts, so that a reviewer rules on it.`;
  const before = withOldJudges ? `\n\nWith those files as they were: ${withOldJudges}` : '';
  const more = findings.length > 1 ? ` (And ${findings.length - 1} more.)` : '';
  return { kind: 'guard', summary: `${findings[0]}${more}`, detail: `${listed(findings)}\n\n${waysOut}${before}` };
}
