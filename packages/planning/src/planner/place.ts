import { foreignId, type NewTask } from '#backlog';
import { oneLine, printable, type Task, titleKey } from '#core';
import type { Placement } from '#project';
import type { Placed, PlannedTask } from './draft.generated.js';

/** The interview's tasks come in stories. */
export type TaskToPlace = PlannedTask & Pick<NewTask, 'story'>;

export interface Target {
  /** The backlog's tasks that stay. */
  existing: Task[];
  /** What earlier merges added. */
  placed: Placed[];
  nextIds: (count: number) => string[];
  /** Whether the file says its order in numbers. */
  hasPriorities: boolean;
}

/** Turns planned tasks into new ones for a backlog. They go after its open tasks, but for a bootstrap task. */
export function place(planned: TaskToPlace[], { existing, placed, nextIds, hasPriorities }: Target): Placement {
  const byId = new Map(existing.map((task) => [task.id, task]));
  const byTitle = new Map(existing.map((task) => [titleKey(task.title), task]));
  const earlier = new Map(placed.map(({ id, title }) => [titleKey(title), id]));
  const twinOf = ({ title }: PlannedTask): Task | undefined =>
    byTitle.get(titleKey(title)) ?? byId.get(earlier.get(titleKey(title)) ?? '');
  const absent = planned.filter((task) => !twinOf(task));
  const rank = ({ bootstrap, priority = Infinity }: PlannedTask): number => (bootstrap ? -Infinity : priority);
  const fresh = absent
    .filter(({ title }) => !earlier.has(titleKey(title)))
    .sort((a, b) => (rank(a) === rank(b) ? 0 : rank(a) - rank(b)));

  const ids = nextIds(fresh.length);
  const lasting = new Map(planned.map((task) => [task.id, twinOf(task)?.id ?? ids[fresh.indexOf(task)]]));
  const resolve = (id: string): string | undefined =>
    lasting.has(id) ? lasting.get(id) : byId.has(id) || foreignId(id) ? id : undefined;
  const numbers = existing.map(({ priority }) => priority).filter(Number.isFinite);
  const last = numbers.reduce((a, b) => Math.max(a, b), 0);
  const first = numbers.reduce((a, b) => Math.min(a, b), 1);
  const hasOpen = existing.some(({ status }) => status === 'open');
  const bootstrapId = fresh[0]?.bootstrap ? ids[0] : undefined;
  const added = fresh.map((task, index): NewTask => {
    const dependsOn = [...new Set((task.dependsOn ?? []).flatMap((id) => resolve(id) ?? []))];
    // Were the bootstrap task to fail, nothing could verify the others.
    if (bootstrapId && !task.bootstrap && !dependsOn.some((id) => ids.includes(id))) dependsOn.push(bootstrapId);
    return {
      id: ids[index] ?? '',
      title: oneLine(task.title),
      description: printable(task.description ?? '').trim(),
      criteria: task.acceptanceCriteria.map(oneLine),
      priority: task.bootstrap && hasOpen ? first - 1 : hasPriorities ? last + index + 1 : undefined,
      dependsOn,
      mayChange: (task.mayChange ?? []).map(oneLine),
      bootstrap: task.bootstrap ?? false,
      // The set-up of the tests goes first, and belongs to every story alike.
      ...(task.story && !task.bootstrap && { story: task.story }),
      // Whether to ask for the proof at all is the user's choice.
      ...(task.tdd === false && { tdd: false }),
      fieldRequirements: Object.entries(task.field_requirements ?? {}).map(([model, fields]) => ({ model, fields })),
    };
  });
  return {
    added,
    present: planned.flatMap((task) => twinOf(task) ?? []),
    removed: absent.filter((task) => !fresh.includes(task)).map(({ title }) => title),
  };
}
