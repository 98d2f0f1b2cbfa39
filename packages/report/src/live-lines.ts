import { describeCost, type LiveRun, type LiveTask, oneLine } from '#loop';

/** What `ralph-status` says of a build that is going on. */
export function liveLines(run: LiveRun, now = Date.now()): string[] {
  const branch = run.branch === undefined ? '' : ` on ${run.branch}`;
  return [
    `A build is ${run.state}${branch}: ${soFar(run, now)}.${run.detail ? ` ${run.detail}` : ''}`,
    ...run.tasks.flatMap((task) => [
      `  ${task.number === undefined ? '' : `[${task.number}/${task.total}] `}${oneLine(`${task.id} ${task.title}`)}`,
      `    Attempt ${task.attempt} of ${task.of}, ${stepWords(task, now)}`,
    ]),
  ];
}

export function soFar({ startedAt, usage }: LiveRun, now = Date.now()): string {
  const cost =
    usage.calls === 0 ? '' : `, ${usage.costUsd === null ? 'cost unknown' : `${describeCost(usage)} so far`}`;
  return `${duration(now - Date.parse(startedAt))} elapsed${cost}`;
}

const steps: Record<LiveTask['step'], string> = {
  setup: 'set-up',
  agent: 'agent',
  queue: 'in the queue',
  guards: 'guards',
  commit: 'commit',
  gates: 'gates',
  tdd: 'TDD proof',
  qa: 'live QA',
  review: 'review',
  land: 'landing',
  waiting: 'waiting',
  paused: 'paused',
};

export function stepWords({ step, since, activity }: LiveTask, now = Date.now()): string {
  return `${steps[step]} for ${duration(now - Date.parse(since))}${activity ? `: ${oneLine(activity)}` : ''}`;
}

export function duration(ms: number): string {
  const seconds = Math.max(Math.round(ms / 1000), 0);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
