import type { ComponentChildren } from 'preact';
import type { Activity, Run, TimedAttempt } from '../src/page/data.js';
import { costWords, counted, duration, grouped } from '../src/page/words.js';
import { TaskName } from './address.js';
import { CostCurve } from './cost-curve.js';
import { byTask, costOf, sum } from './lookup.js';
import { Paged, percent, type View } from './parts.js';
import { activities } from './timeline.js';

interface Bar {
  name: ComponentChildren;
  parts: { kind: Activity | 'money'; amount: number }[];
  words: string;
}

export function Charts({ run }: { run: Run }): View {
  const tasks = [...byTask(run.attempts)];
  const timeBar = (
    name: ComponentChildren,
    attempts: TimedAttempt[],
    kinds = activities.map(([kind]) => kind),
  ): Bar => {
    const spans = attempts.flatMap((one) => one.spans);
    const parts = kinds.map((kind) => ({
      kind,
      amount: sum(spans, ({ activity, ms }) => (activity === kind ? ms : 0)),
    }));
    return { name, parts, words: duration(totalOf({ parts })) };
  };
  const costBars = tasks.map(([id, attempts]): Bar => {
    const cost = costOf(attempts);
    return {
      name: <TaskName id={id} />,
      parts: [{ kind: 'money', amount: cost.costUsd ?? 0 }],
      words: costWords(cost),
    };
  });
  return (
    <div class="columns">
      <Chart title="Time by task" bars={tasks.map(([id, attempts]) => timeBar(<TaskName id={id} />, attempts))} />
      {run.usage.costUsd === null ? (
        <div class="card">
          <h3>Cost by task</h3>
          <p class="faint">No agent of this run reported a cost.</p>
        </div>
      ) : (
        <Chart title="Cost by task" bars={costBars} />
      )}
      <Chart
        title="Time by step"
        bars={activities.map(([kind, name]) => timeBar(name, run.attempts, [kind])).filter(totalOf)}
      />
      <CostCurve {...run} />
      <Agents {...run} />
    </div>
  );
}

function totalOf({ parts }: Pick<Bar, 'parts'>): number {
  return sum(parts, ({ amount }) => amount);
}

/** The longest bar first. */
function Chart({ title, bars }: { title: string; bars: Bar[] }): View {
  const sorted = bars.toSorted((a, b) => totalOf(b) - totalOf(a));
  const longest = sorted[0] ? totalOf(sorted[0]) : 0;
  return (
    <div class="card" role="group" aria-label={title}>
      <h3>{title}</h3>
      <Paged items={sorted} size={10}>
        {(shown) => (
          <div class="bars">
            {shown.map(({ name, parts, words }) => (
              <div class="row">
                <span class="clipped">{name}</span>
                <div class="bar">
                  {parts.map(({ kind, amount }) => (
                    <span class={kind} style={{ width: percent(amount, longest) }} />
                  ))}
                </div>
                <span class="number">{words}</span>
              </div>
            ))}
          </div>
        )}
      </Paged>
    </div>
  );
}

function Agents({ agents }: Run): View {
  return (
    <div class="card agents" role="group" aria-label="Agents">
      <h3>Agents</h3>
      {agents.length === 0 && <p class="faint">This run called none.</p>}
      <ul class="signed">
        {agents.map(({ name, usage }) => (
          <li>
            <div>
              <strong>{name}</strong>
              <p class="faint">
                {counted(usage.calls, 'call')}
                {usage.tokens &&
                  `, ${usage.callsWithoutTokens > 0 ? 'at least ' : ''}${grouped(usage.tokens.input)} tokens in, ${grouped(usage.tokens.output)} out, ${grouped(usage.tokens.cached)} cached`}
              </p>
            </div>
            <span class="number">{costWords(usage)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
