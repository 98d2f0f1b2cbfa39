import { RalphError } from '#config';
import type { NewStory, NewTask } from './backlog.js';

export function storiesOf(tasks: NewTask[]): NewStory[] {
  return [...new Set(tasks.flatMap(({ story }) => story ?? []))];
}

/** Trims what reading would trim, and refuses tasks that could not be told apart or would say nothing. */
export function checkNewTasks(file: string, tasks: NewTask[], usedIds: Iterable<string>): NewTask[] {
  const used = new Set(usedIds);
  return tasks.map((task) => {
    const [id, title] = [task.id.trim(), task.title.trim()];
    if (!id || !title) throw new RalphError(`A new task for ${file} needs both an id and a title.`);
    if (used.has(id)) throw new RalphError(`${file} already has a task ${JSON.stringify(id)}. Choose another id.`);
    used.add(id);
    return { ...task, id, title, description: task.description?.trim() };
  });
}
