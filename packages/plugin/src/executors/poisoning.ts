import type { ExecutorContext, Task } from '@nx/devkit';
import { RalphError } from '#config';
import { executorOf } from '../cache/names.js';
import { lastingKey } from './cached.js';

/**
 * Nx hashes a command's tasks before any of them runs. One that runs during or after a build would be stored as a result
 * of the old code, or be a hit that says nothing of the new. So a build refuses such company.
 */
export function checkNoPoisoning({ projectName = '', targetName, projectGraph, taskGraph }: ExecutorContext): void {
  const isIdle = lastingKey('build', projectGraph.nodes[projectName]?.data.root ?? '.') !== undefined;
  if (!taskGraph || isIdle || process.env.NX_SKIP_NX_CACHE === 'true') return;
  const executor = ({ target: { project, target } }: Task): string | undefined =>
    executorOf(projectGraph.nodes[project]?.data.targets?.[target]);
  const tasks = Object.values(taskGraph.tasks);
  const own = tasks.filter(({ target }) => target.project === projectName && target.target === targetName);
  const earlier = new Set(own.map(({ id }) => id));
  // Before Nx 24 an edge is an id.
  for (const id of earlier)
    for (const edge of (taskGraph.dependencies[id] ?? []) as (string | { id: string })[])
      earlier.add(typeof edge === 'string' ? edge : edge.id);
  const exposed = tasks.filter((task) => task.cache && !executor(task) && !earlier.has(task.id));
  if (exposed.length === 0) return;
  const builds = tasks.filter((task) => executor(task) === 'build');
  const later = tasks.filter((task) => exposed.includes(task) || ['verify', 'sync'].includes(executor(task) ?? ''));
  const names = [...new Set(exposed.map(({ target }) => target.target))].join(', ');
  throw new RalphError(
    [
      `Nx has hashed ${names} already, and would cache what it finds after ${targetName} as a result of the code before.`,
      'Nothing was changed. Run these one after the other:',
      `  ${commandOf(builds)}`,
      `  ${commandOf(later)}`,
    ].join('\n'),
  );
}

function commandOf(tasks: Task[]): string {
  const list = (part: 'target' | 'project'): string =>
    [...new Set(tasks.map(({ target }) => target[part]))].sort().join(',');
  return `nx run-many -t ${list('target')} -p ${list('project')}`;
}
