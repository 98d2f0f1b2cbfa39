import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { succeeded } from '#process';
import { withoutBanners } from './banners.js';
import { graphFor } from './graph-for-run.js';
import { runNx } from './nx.js';
import type { Limits, Place, TargetRequest, TargetRun, TaskRun } from './port.js';
import { TaskOutputs } from './task-outputs.js';

interface RunRecord {
  tasks: {
    taskId: string;
    projectName: string;
    target: string;
    status: number;
    cacheStatus: string;
    startTime: string;
    endTime: string;
  }[];
}

export async function runTargets(place: Place, request: TargetRequest, limits: Limits): Promise<TargetRun> {
  const { targets, projects, cached, graphFile, skipsDependencies } = request;
  // Nx records each run there. In the user's own checkout another Nx may write it too, so only the exit code counts.
  const recordFile =
    place.env.NX_DAEMON === 'false' && place.env.NX_CACHE_DIRECTORY
      ? join(place.env.NX_CACHE_DIRECTORY, 'run.json')
      : undefined;
  if (recordFile) rmSync(recordFile, { force: true });
  // Only the graph can keep some targets of a run out of the cache.
  const useCache = graphFile ? cached.length > 0 : targets.every((target) => cached.includes(target));
  const args = [
    'run-many',
    `--targets=${targets.join(',')}`,
    `--projects=${projects.join(',')}`,
    '--output-style=static',
    ...(useCache ? [] : ['--skip-nx-cache']),
    ...(skipsDependencies ? ['--excludeTaskDependencies'] : []),
  ];
  const outputs = new TaskOutputs(limits.supervisor.mask);
  const whole = await runNx(
    place,
    args,
    { ...limits, onMaskedLine: (line) => outputs.add(line) },
    graphFile && graphFor(graphFile, request),
  );
  const finished = { ...whole, output: withoutBanners(whole.output) };
  if (!recordFile || finished.ending !== 'exited' || !existsSync(recordFile))
    // Nx also exits 0 when it finds nothing to run.
    return { finished, tasks: succeeded(whole) && !whole.output.includes('No tasks were run') ? 'passed' : 'unknown' };
  const { tasks } = JSON.parse(readFileSync(recordFile, 'utf8')) as RunRecord;
  const ids = new Set(tasks.map(({ taskId }) => taskId));
  return {
    finished,
    tasks: tasks.map((task): TaskRun => ({
      project: task.projectName,
      target: task.target,
      hasPassed: task.status === 0,
      isCached: task.status === 0 && task.cacheStatus !== 'cache-miss',
      startedAt: Date.parse(task.startTime),
      endedAt: Date.parse(task.endTime),
      output: task.status === 0 ? undefined : outputs.of(task.taskId, ids),
    })),
  };
}
