import type { Activity, Run, TimedAttempt } from '../src/page/data.js';
import { duration } from '../src/page/words.js';
import { TaskName } from './address.js';
import { Outcome } from './attempts.js';
import { useLookup } from './lookup.js';
import { Paged, percent, type View } from './parts.js';

export const activities: [Activity, string][] = [
  ['agent', 'Agent'],
  ['checks', 'Gates, TDD and live QA'],
  ['review', 'Reviewer'],
  ['wait', 'Waiting for a provider'],
  ['other', 'Set-up, guards and git'],
];

export function Timeline({ run }: { run: Run }): View {
  const used = new Set(run.attempts.flatMap(({ spans }) => spans.map(({ activity }) => activity)));
  return (
    <div class="card">
      <ul class="legend">
        {activities.map(([activity, name]) => used.has(activity) && <li class={activity}>{name}</li>)}
      </ul>
      <Paged items={run.attempts} size={25}>
        {(shown) => <Rows run={run} attempts={shown} />}
      </Paged>
    </div>
  );
}

/** The axis spans these attempts only, or a night's run would leave each a sliver. */
function Rows({ run, attempts }: { run: Run; attempts: TimedAttempt[] }): View {
  const { tasks } = useLookup();
  const all = attempts.flatMap(({ spans }) => spans);
  const start = Math.min(...all.map(({ at }) => at));
  const length = Math.max(...all.map(({ at, ms }) => at + ms)) - start;
  const clock = (part: number): string => new Date(run.startedAt + start + length * part).toLocaleTimeString('en-GB');
  return (
    <div class="timeline">
      {attempts.map(({ task, attempt, spans }) => {
        const judged = tasks.get(task)?.attempts.findLast((one) => one.attempt === attempt && one.run === run.id);
        return (
          <div class="row">
            <div class="name">
              <span class="clipped">
                <TaskName id={task} />
              </span>
              {attempt > 0 && <span class="faint number">#{attempt}</span>}
            </div>
            <div
              class="track"
              role="img"
              aria-label={spans.map(({ step, ms }) => `${step} ${duration(ms)}`).join(', ')}
            >
              {spans.map(({ activity, step, at, ms }) => (
                <span
                  class={activity}
                  title={`${step}: ${duration(ms)}`}
                  style={{ left: percent(at - start, length), width: percent(ms, length) }}
                />
              ))}
            </div>
            <div class="outcome">{judged && <Outcome {...judged} />}</div>
          </div>
        );
      })}
      {all.length > 0 && (
        <div class="row">
          <div class="axis faint small">
            {[0, 0.5, 1].map((part) => (
              <span>{clock(part)}</span>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}
