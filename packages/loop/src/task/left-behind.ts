import { isFailedCheck, listed, type Rejection } from '#core';
import type { Worker } from '../worker.js';

// Any install writes these anew.
const packageManagersRecord = /(^|\/)node_modules\/(\.bin\/|\.[^/]+$|\.pnpm\/lock\.yaml$)/;

/** What the agent relied on that no commit holds. Its worktree loses whatever a rejected attempt did to the dependencies. */
export async function leftBehind(worker: Worker, { kind }: Rejection, changed: string[]): Promise<string[]> {
  const { agentSite, project } = worker;
  const ignored =
    isFailedCheck({ kind }) || kind === 'no-change'
      ? await agentSite.worktree.ignoredFiles([
          ...agentSite.kept,
          ...agentSite.copies,
          '.nx',
          '.nx-ralph',
          project.learnings,
        ])
      : [];
  const touched = agentSite.distrustIfTouched();
  const suspects = ignored.filter(
    (path) => !/(^|\/)(node_modules|dist|out-tsc|coverage|tmp)$|\.tsbuildinfo$/.test(path),
  );
  // After a change of a manifest or the like, an agent rightly installs or generates, and the gates do the same.
  const isByHand = touched && !packageManagersRecord.test(touched) && !changed.some(agentSite.isInput);
  return [
    ...(suspects.length > 0
      ? [`The gates never see git-ignored files, so these did not count, and are gone:\n${listed(suspects, 10)}`]
      : []),
    ...(isByHand && !['cut-off', 'review', 'no-verdict'].includes(kind)
      ? [
          `The gates use their own installed and generated files, so the change to ${touched} did not count, and is undone.`,
        ]
      : []),
  ];
}
