import type { Rejection, Work } from '../journal.generated.js';
import { checkResolved, rebase } from '../rebase.js';
import { checkNotSentBack } from '../review/task.js';
import type { Job, Run } from '../run.js';
import { refuseUnreviewed } from './contested.js';
import { type Diff, diffOf } from './diff.js';
import { checkFrozenFiles } from './index.js';
import { checkJudges } from './judges.js';
import { checkOwnPaths } from './own-paths.js';
import { checkSubstance } from './substance.js';

interface Guarded {
  asWritten: Diff;
  /** The same work on the branch's tip. */
  diff: Diff;
  judges: Awaited<ReturnType<typeof checkJudges>>;
}

/** All that can be told from an attempt's files, before anything of it runs. */
export async function guard(run: Run, job: Job, work: Work, tip: string): Promise<Guarded | { rejection: Rejection }> {
  const asWritten = await diffOf(run, job, work);
  const broken =
    (await checkFrozenFiles(asWritten)) ??
    checkSubstance(asWritten) ??
    checkNotSentBack(asWritten) ??
    (await checkResolved(asWritten)) ??
    (await checkOwnPaths(asWritten));
  if (broken) return { rejection: broken };
  const onTip = await rebase(run, work, tip);
  if ('rejection' in onTip) return { rejection: onTip.rejection };
  const diff = onTip === work ? asWritten : await diffOf(run, job, onTip);
  const judges = await checkJudges(diff);
  const rejection = refuseUnreviewed(run, job, judges);
  return rejection ? { rejection } : { asWritten, diff, judges };
}
