import { oneLine, type StoryState, type TaskState } from '#core';
import type { Status } from '#state';
import type { ReportFolder } from './folder.js';
import { liveLines } from './live-lines.js';
import type { StatusReport } from './status.generated.js';

export function writeStatus(
  folder: ReportFolder,
  project: string,
  { backlog, problem, run, states, stories = [] }: Status,
): void {
  const tasks = states.map(({ task: { id, title }, state, reason }) => ({ id, title, state, reason }));
  const unsettled = stories.map(({ story: { id, title }, state }) => ({ id, title, state }));
  const more = unsettled.length > 0 ? { stories: unsettled } : {};
  folder.write('status.json', { version: 1, project, backlog, problem, run, ...more, tasks } satisfies StatusReport);
}

export function statusLines(
  project: string,
  { backlog, states, stories = [], warning, run, notes = [] }: Status,
): string[] {
  if (!backlog) return [`${project} has no backlog.`];
  return [
    `${project} (${backlog}): ${countStates(states)}`,
    ...states.map(stateLine),
    ...stories.map(storyLine),
    ...(warning ? [warning] : []),
    ...notes.map(
      ({ task, text }) =>
        `Your note waits for ${task === undefined ? 'the next prompt' : oneLine(task)}: ${oneLine(text)}`,
    ),
    ...(run ? ['', ...liveLines(run)] : []),
  ];
}

export function countStates(states: TaskState[]): string {
  const count = (wanted: TaskState['state']): number => states.filter(({ state }) => state === wanted).length;
  const others = (['open', 'failed', 'blocked', 'skipped'] as const)
    .filter(count)
    .map((state) => `${count(state)} ${state}`);
  return [`${count('done')} of ${states.length} done`, ...others].join(', ');
}

export function stateLine({ task, state, reason, remedy }: TaskState): string {
  const below = [reason, remedy].flatMap((text) => (text ? `\n          ${oneLine(text)}` : []));
  return `  ${state.padEnd(8)}${taskName(task)}${below.join('')}`;
}

export function storyLine({ story, state }: StoryState): string {
  return `  The story ${taskName(story)} ${state === 'failed' ? 'failed its QA. See known-issues.md.' : 'awaits its QA.'}`;
}

export function taskName({ id, title }: { id: string; title: string }): string {
  const name = oneLine(`${id} ${title}`);
  return name.length > 160 ? `${name.slice(0, 159).toWellFormed()}…` : name;
}
