import { fenced, listed, type Progress } from '#core';
import { guidanceSection, quotedFiles, render } from '#inputs';
import { excerpt } from '#process';

const most = { files: 30, charactersOfShortOutput: 1500 };

/** All that a coder is told of earlier attempts. `changed` describes the files of theirs that it starts with. */
export function retrySections(progress: Progress, changed: string[], attempts: number): string {
  return [attemptSection(progress, changed, attempts), reviewerTestsSection(progress), guidanceSection(progress)]
    .filter(Boolean)
    .join('\n\n');
}

function attemptSection(progress: Progress, changed: string[], attempts: number): string {
  const { rejections, spent, lastCoder, handover, overflowed } = progress;
  const isKept = changed.length > 0;
  if (rejections.length === 0 && !isKept && !overflowed) return '';
  const wasStopped = lastCoder ? lastCoder.wasStopped : handover !== undefined;
  const said = lastCoder?.said ?? '';
  // A question, or the rejection of an attempt that only talked, holds the words already.
  const isNews = said !== '' && !rejections.some(({ detail }) => detail.includes(said));
  const state = [
    isKept ? render('work-kept', { files: listed(changed, most.files) }) : render('work-reset'),
    ...(wasStopped && isKept ? [render('handover')] : []),
    ...(isNews ? [render(isKept ? 'closing-words' : 'closing-words-reset', { words: fenced(said) })] : []),
  ];
  const reasons = [
    ...rejections.map(({ kind, detail }) =>
      render(`retry-${kind}`, { detail: fenced(overflowed ? excerpt(detail, most.charactersOfShortOutput) : detail) }),
    ),
    ...(overflowed ? [render('overflow')] : []),
  ];
  return render('retry', {
    attempt: String(spent + 1),
    attempts: String(attempts),
    state: state.join('\n\n'),
    reasons: reasons.join('\n\n'),
  });
}

function reviewerTestsSection({ reviewerTests = [], overflowed }: Progress): string {
  if (reviewerTests.length === 0) return '';
  const files = overflowed
    ? listed(
        reviewerTests.map(({ path }) => path),
        Infinity,
      )
    : quotedFiles(reviewerTests.map(({ path, content }) => [path, content]));
  return render('retry-reviewer-tests', { files });
}
