import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { pathOf } from '#git';
import type { Diff } from '../guards/diff.js';
import { noteNames, workPaths } from '../guards/substance.js';
import type { Rejection } from '../journal.generated.js';
import { advance, progressOf } from '../progress.js';
import { guidanceSection, taskSection } from '../prompt/prompt.js';
import { render } from '../prompt/template.js';
import type { Job } from '../run.js';
import { explainReview, review } from './review.js';
import type { Subject } from './subject.js';
import { contestedPaths } from './verdict.js';

type Gated = Pick<Subject, 'base' | 'commit' | 'gates' | 'contest' | 'tdd' | 'qa'>;

/** Has an attempt reviewed if the config calls for it. */
export async function reviewAttempt(
  asWritten: Diff,
  { base, ...gated }: Gated,
): Promise<{ isApproved: boolean } | { rejection: Rejection }> {
  const { run, job } = asWritten;
  const { when } = run.project.settings.review;
  const { rounds = 0, spent, rejections, reviewed, guidance } = progressOf(run, job);
  const earlier = rejections.findLast(({ kind }) => kind === 'review')?.detail;
  if (when === 'never' || (when === 'contested' && !gated.contest && !reviewed && !earlier))
    return { isApproved: false };
  const change = changeId(asWritten);
  const contested = contestedPaths(gated);
  // The branch may have moved, or a crash have come, after this very change was approved.
  if (reviewed?.change === change && reviewed.approved && contested.every((path) => reviewed.contested?.includes(path)))
    return { isApproved: true };
  const result = await review(run, {
    ...gated,
    ...taskSubject(job, (await run.inputs.backlog(base)).description, guidance),
    base,
    round: rounds + 1,
    attempt: spent,
    earlier,
  });
  if (result.outcome === 'approved') {
    const standing = rejections.filter(({ kind }) => kind !== 'review');
    advance(run, job, 'approved', { reviewed: { change, approved: true, contested }, rejections: standing });
    return { isApproved: true };
  }
  if (result.outcome === 'no-verdict') return { rejection: { kind: 'no-verdict', ...explainReview(result) } };
  const rejection = { kind: 'review', ...explainReview(result) } as const;
  advance(run, job, 'sent back', { reviewed: { change, approved: false, round: result.round, rejection } });
  return { rejection };
}

/** Asking until some reviewer says yes would make its word worthless. */
export function checkNotSentBack(diff: Diff): Rejection | undefined {
  const { reviewed, rounds = 0 } = progressOf(diff.run, diff.job);
  if (reviewed?.approved !== false || reviewed.change !== changeId(diff)) return undefined;
  const { round = 0, rejection } = reviewed;
  // The run ended between the verdict and its rejection.
  if (round > rounds) return rejection;
  // An agent's notes are no part of the change's id, but a finding about them is mended there.
  const findings = rejection?.detail.toLowerCase() ?? '';
  const notes = [...noteNames, posix.basename(diff.run.project.learnings).toLowerCase()];
  if (notes.some((name) => findings.includes(name))) return undefined;
  const summary = 'The work is the same that the reviewer sent back.';
  return { kind: 'no-change', summary, detail: summary };
}

export function taskSubject(
  job: Job,
  goal?: string,
  guidance?: string[],
): Pick<Subject, 'kind' | 'job' | 'brief' | 'criteria'> {
  const globs = job.mayChange.map((glob) => `\`${glob}\``).join(', ');
  return {
    kind: 'task',
    job,
    brief: [
      taskSection({ ...job, criteria: [] }, goal),
      globs && render('may-change', { globs }),
      guidanceSection({ guidance }),
    ]
      .filter(Boolean)
      .join('\n\n'),
    criteria: job.criteria.length > 0 ? job.criteria : [`All that the task asks for is done: ${job.title}`],
  };
}

/** The same for the same edits to the same files. */
function changeId(diff: Diff): string {
  const paths = new Set(workPaths(diff));
  const edits = diff.changes.filter((change) => paths.has(pathOf(change)));
  return createHash('sha256').update(JSON.stringify(edits)).digest('hex').slice(0, 16);
}
