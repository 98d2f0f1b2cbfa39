import { oneLine } from '#core';
import type { LiveRun, LiveTask } from '#state';
import { costWords, duration } from './page/words.js';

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
  const cost = usage.calls === 0 ? '' : `, ${usage.costUsd === null ? 'cost unknown' : `${costWords(usage)} so far`}`;
  return `${timeSince(startedAt, now)} elapsed${cost}`;
}

const steps: Record<LiveTask['step'], string> = {
  setup: 'set-up',
  agent: 'agent',
  queue: 'in the queue',
  guards: 'guards',
  commit: 'commit',
  gates: 'gates',
  tdd: 'on the old code',
  qa: 'live QA',
  review: 'review',
  land: 'landing',
  waiting: 'waiting',
  paused: 'paused',
};

export function stepWords({ step, since, activity }: LiveTask, now = Date.now()): string {
  return `${steps[step]} for ${timeSince(since, now)}${activity ? `: ${oneLine(activity)}` : ''}`;
}

/** In whole seconds, since it is shown anew each second. */
export function timeSince(start: string, now = Date.now()): string {
  const seconds = Math.round((now - Date.parse(start)) / 1000);
  return seconds > 0 ? duration(seconds * 1000) : '0 s';
}
