import type { TaskState } from '#backlog';
import { oneLine, type Status } from '#loop';
import type { ReportFolder } from './folder.js';
import type { StatusReport } from './status.generated.js';

export function writeStatus(folder: ReportFolder, project: string, { backlog, problem, states }: Status): void {
  const tasks = states.map(({ task: { id, title }, state, reason }) => ({ id, title, state, reason }));
  folder.write('status.json', { version: 1, project, backlog, problem, tasks } satisfies StatusReport);
}

export function statusLines(project: string, { backlog, states, warning }: Status): string[] {
  if (!backlog) return [`${project} has no backlog.`];
  return [`${project} (${backlog}): ${countStates(states)}`, ...states.map(stateLine), ...(warning ? [warning] : [])];
}

export function countStates(states: TaskState[]): string {
  const count = (wanted: TaskState['state']): number => states.filter(({ state }) => state === wanted).length;
  const others = (['open', 'failed', 'blocked', 'skipped'] as const)
    .filter(count)
    .map((state) => `${count(state)} ${state}`);
  return [`${count('done')} of ${states.length} done`, ...others].join(', ');
}

export function stateLine({ task, state, reason }: TaskState): string {
  return `  ${state.padEnd(8)}${taskName(task)}${reason ? `\n          ${oneLine(reason)}` : ''}`;
}

export function taskName({ id, title }: { id: string; title: string }): string {
  const name = oneLine(`${id} ${title}`);
  return name.length > 160 ? `${name.slice(0, 159).toWellFormed()}…` : name;
}
