import { groups, usageOf } from '../metrics-sums.js';
import type { MetricsRun } from '../metrics.generated.js';
import type { QaTask } from '../qa-report.generated.js';
import type { Activity, Run } from './data.js';

const activities = new Map<string, Activity>([
  ['coder', 'agent'],
  ['planner', 'agent'],
  ['gates', 'checks'],
  ['tdd', 'checks'],
  ['qa', 'checks'],
  ['reviewer', 'review'],
  ['wait', 'wait'],
]);

export function toRun(
  { id, target, stopped, usage, byAgent, timeline, ...run }: MetricsRun,
  buildCommand: string,
): Run {
  const startedAt = Date.parse(run.startedAt);
  // A review spans the reviewer's calls and waits, which would count twice.
  const steps = timeline.filter(({ step }) => step !== 'review');
  const attempts = groups(steps, ({ task, attempt }) => `${attempt} ${task}`).map((spans) => ({
    task: spans[0].task,
    attempt: spans[0].attempt,
    usage: usageOf(spans),
    spans: spans.map(({ step, startedAt: at, durationMs }) => ({
      activity: activities.get(step) ?? 'other',
      step,
      at: Math.max(0, Date.parse(at) - startedAt) || 0,
      ms: durationMs,
    })),
  }));
  const lastStep = attempts.flatMap(({ spans }) => spans).reduce((last, { at, ms }) => Math.max(last, at + ms), 0);
  return {
    id,
    target,
    isBuild: buildCommand.endsWith(`:${target}`),
    startedAt: startedAt || 0,
    durationMs: Math.max(lastStep, Date.parse(run.endedAt ?? '') - startedAt || 0),
    stopped,
    usage,
    agents: byAgent.map(({ agent, model, usage }) => ({ name: model ? `${agent} (${model})` : agent, usage })),
    attempts,
  };
}

/** Attempts are numbered anew after a new start, so only the stamp in a log's path or a ref tells the run. */
export function runOf({ gates, savedAs }: QaTask['attempts'][number], builds: Run[]): string | undefined {
  const stamp = /.*\/(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(\d{3})[/-]/.exec(gates[0]?.log ?? savedAs ?? '');
  const [, year, month, day, hour, minute, second, ms] = stamp ?? [];
  const time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}.${ms}Z`);
  return builds.findLast(({ startedAt }) => Math.abs(time - startedAt) < 1000)?.id;
}
