import { posix } from 'node:path';
import { formatFiles, logger, type Tree } from '@nx/devkit';
import { newBacklog } from '#backlog';
import { RalphError } from '#config';
import { commandFor, projectNamed } from '../locate.js';
import { taskFrom, type TaskOptions } from '../new-task.js';

export interface PrdOptions extends Omit<TaskOptions, 'dependsOn'> {
  project: string;
}

export default async function prd(tree: Tree, options: PrdOptions): Promise<() => void> {
  const { name, root, settings, backlogCandidates } = await projectNamed(tree, options.project);
  const addAnother = `nx g nx-ralph:story --project=${name}`;
  const existing = backlogCandidates.find((path) => tree.exists(path));
  if (existing)
    throw new RalphError(`${existing} is the backlog of ${name}, and is not overwritten. To add a task: ${addAnother}`);
  const file = settings.backlog ?? posix.join(root, 'prd.json');
  const task = taskFrom({ ...options, priority: options.priority ?? 1 }, 'US-001');
  for (const { path, content } of newBacklog(file, name, [task])) tree.write(path, content);
  await formatFiles(tree);
  return () =>
    logger.info(`\nNext: add more tasks with ${addAnother}, then run ${commandFor(tree, name, 'buildTargetName')}\n`);
}
