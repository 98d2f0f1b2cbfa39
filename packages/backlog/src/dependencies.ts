import { didYouMean, RalphError } from '#config';
import type { Backlog, Task } from './backlog.js';

/** Refuses a backlog that can be counted but not run. */
export function checkRunnable(backlog: Backlog): void {
  if (backlog.problem) throw new RalphError(backlog.problem);
  checkDependencies(backlog);
}

/** Refuses an unknown dependency or a cycle. */
export function checkDependencies(backlog: Backlog): void {
  const byId = new Map(backlog.tasks.map((task) => [task.id, task]));
  for (const task of backlog.tasks) {
    const index = task.dependsOn.findIndex((id) => !byId.has(id));
    const id = task.dependsOn[index];
    if (id === undefined) continue;
    const hint =
      didYouMean(
        id,
        [...byId.keys()].filter((other) => other !== task.id),
      ) || ' Remove it or add that task.';
    throw new RalphError(
      `${backlog.locate(task, index)} ${task.id} depends on ${JSON.stringify(id)}, which is not in this file.${hint}`,
    );
  }
  const cycle = findCycle(byId);
  const [first, second = first] = cycle;
  if (!first || !second) return;
  const ids = [...cycle, first].map(({ id }) => id);
  const way = (ids.length > 12 ? [...ids.slice(0, 8), `${ids.length - 10} more`, ...ids.slice(-2)] : ids).join(' → ');
  throw new RalphError(
    `${backlog.locate(first, first.dependsOn.indexOf(second.id))} The dependencies form a cycle: ${way}. Remove one of them.`,
  );
}

/** Walks with its own stack, since a chain may be as long as the backlog. */
function findCycle(byId: Map<string, Task>): Task[] {
  const seen = new Map<Task, 'on the way' | 'clear'>();
  for (const start of byId.values()) {
    const way = seen.has(start) ? [] : [{ task: start, next: 0 }];
    for (let step = way.at(-1); step; step = way.at(-1)) {
      const dependency = byId.get(step.task.dependsOn[step.next++] ?? '');
      seen.set(step.task, dependency ? 'on the way' : 'clear');
      if (!dependency) way.pop();
      else if (!seen.has(dependency)) way.push({ task: dependency, next: 0 });
      else if (seen.get(dependency) === 'on the way') {
        const tasks = way.map(({ task }) => task);
        return tasks.slice(tasks.indexOf(dependency));
      }
    }
  }
  return [];
}
