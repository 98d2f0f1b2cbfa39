import type { QaReview } from '../src/qa-report.generated.js';
import { counted } from '../src/page/words.js';
import { Badge, Fold, Sign, type View } from './parts.js';

/** A criterion is ticked only where a reviewer has said that it is met. */
export function Criteria({ criteria, review }: { criteria: string[]; review?: QaReview }): View {
  return (
    <ul class="signed">
      {criteria.map((text) => {
        const judged = review?.criteria.find(({ criterion }) => criterion === text);
        return (
          <li>
            {judged ? (
              <Sign tone={judged.met ? 'good' : 'bad'} label={judged.met ? 'Met' : 'Not met'} />
            ) : (
              <Sign tone="plain" />
            )}
            <div class="text">
              {text}
              {judged && <p class="faint">{judged.evidence}</p>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function Reviews({ reviews }: { reviews: QaReview[] }): View {
  return (
    <>
      {reviews.map((review, index) => (
        <Fold
          isOpen={index === reviews.length - 1}
          summary={
            <>
              <strong>{review.kind === 'branch' ? review.title : `Round ${review.round}`}</strong>
              <Badge word={review.outcome === 'changes' ? 'sent-back' : review.outcome} />
              <span class="faint clipped">
                {counted(review.findings.length, 'finding')} · {review.reviewer}
              </span>
            </>
          }
        >
          <Review review={review} />
        </Fold>
      ))}
    </>
  );
}

function Review({ review }: { review: QaReview }): View {
  const { kind, summary, tried, findings, contested, criteria, commit } = review;
  // A task's own criteria stand above, with the last verdict on each.
  const listed = criteria.filter(({ met }) => kind !== 'task' || !met).map(({ criterion }) => criterion);
  return (
    <>
      {summary && <p class="text">{summary}</p>}
      {tried && <p class="text">In the running app: {tried}</p>}
      <Criteria criteria={listed} review={review} />
      <ul class="signed">
        {findings.map(({ blocking, problem, step, file, line }) => (
          <li>
            <Badge word={blocking ? 'blocking' : 'note'} />
            <div class="text">
              {problem}
              <p class="faint small">
                {step} {file && <code>{line ? `${file}:${line}` : file}</code>}
              </p>
            </div>
          </li>
        ))}
        {contested.map(({ path, approved, reason }) => (
          <li>
            <Badge word={approved ? 'approved' : 'refused'} tone={approved ? 'warn' : 'bad'} />
            <div class="text">
              The contested change of <code>{path}</code>
              <p class="faint">{reason}</p>
            </div>
          </li>
        ))}
      </ul>
      <p class="faint small">
        On commit <code>{commit.slice(0, 10)}</code>
      </p>
    </>
  );
}
