import { nextTask, type Task, type TaskState } from '#backlog';
import type { GateResult } from './events.js';
import { limitReached } from './limits.js';
import type { LoopEnd } from './loop.js';
import { currentStates, progressOf } from './progress.js';
import type { BuildOptions, Run } from './run.js';
import { reopenAnswered, stoppedByUser, wishOf } from './steering/obey.js';
import { currentStories, isDue, storyJob, type StoryState } from './stories/state.js';

/** What a run's workers share. Only the one who has the turn changes it. */
export interface Board extends LoopEnd {
  /** The ids of the tasks and stories that someone works on, and whether each must have the project to itself. */
  inFlight: Map<string, { isAlone: boolean }>;
  checkedStories: Set<string>;
  /** The tasks that failed or were blocked in this run, and have not landed since. */
  setbacks: Set<string>;
  taken: number;
  failuresInARow: number;
  /** Whether nothing more is begun. What is in flight still comes to its end. */
  isClosed: boolean;
}

export type Next =
  | { kind: 'task'; task: Task; states: TaskState[] }
  | { kind: 'story'; story: StoryState }
  /** What is in flight, or else the task of another project that is `awaited`, may free a task. */
  | { kind: 'wait'; awaited?: string }
  | ({ kind: 'end' } & LoopEnd);

const mostFailuresInARow = 3;

/** What a free worker does next. */
export async function pick(run: Run, board: Board, tip: string): Promise<Next> {
  const { options } = run;
  if (board.isClosed) return { kind: 'end', fellShort: false };
  if ([...board.inFlight.values()].some(({ isAlone }) => isAlone)) return { kind: 'wait' };
  const story = (await currentStories(run, tip)).find(
    (entry) =>
      isDue(entry, options) &&
      !board.checkedStories.has(entry.story.id) &&
      !board.inFlight.has(storyJob(entry.story).id),
  );
  if (story) return orStop(run, board, { kind: 'story', story });

  const states = await currentStates(run, tip);
  if (reopenAnswered(run, states)) return pick(run, board, tip);
  const isWanted = ({ id }: Task): boolean => id === (options.task ?? id) && !board.inFlight.has(id);
  const task = nextTask(states, isWanted);
  if (options.once && board.taken > 0) return { kind: 'end', fellShort: false };
  if ((!task || goesAlone(run, task)) && board.inFlight.size > 0) return { kind: 'wait' };
  if (!task && options.task !== undefined && states.some((entry) => entry.state === 'open' && isWanted(entry.task)))
    return { kind: 'end', stopped: `${options.task} now depends on a task that is not done.`, fellShort: true };
  const awaited = task ? undefined : awaitedTask(run, options, states);
  if (!task && !awaited) return { kind: 'end', fellShort: false };
  if (board.failuresInARow >= mostFailuresInARow) {
    const stopped = `${board.failuresInARow} tasks in a row failed, so something may be wrong with all of them.`;
    return { kind: 'end', stopped, fellShort: false };
  }
  const limit = !task || progressOf(run, task).stage === 'open' ? limitReached(run) : undefined;
  // A coder that its provider turns away is no iteration after all.
  if (limit && board.inFlight.size > 0) return { kind: 'wait' };
  if (limit) return { kind: 'end', stopped: limit.why, fellShort: !limit.wasAskedFor };
  return orStop(run, board, task ? { kind: 'task', task, states } : { kind: 'wait', awaited });
}

/** While anything is in flight, the user may still take a stop back. */
function orStop(run: Run, { inFlight }: Board, next: Next): Next {
  if (wishOf(run) !== 'stop') return next;
  return inFlight.size > 0 ? { kind: 'wait' } : { kind: 'end', stopped: stoppedByUser, fellShort: false };
}

/** Every coder would be told to mend the same thing, or to set up the same tests. */
export function goesAlone(run: Run, task: Task): boolean {
  return task.bootstrap || redLayers(run).length > 0;
}

/** What keeps every task of the project from landing. */
export function redLayers({ baseline, project }: Run): GateResult[] {
  return baseline.red().filter((result) => result.required && result.project === project.name);
}

/** A task that holds one of these up, and that another build of the same command may yet do. */
export function awaitedTask(
  { company }: Pick<Run, 'company'>,
  { task }: BuildOptions,
  states: TaskState[],
): string | undefined {
  if (!company || task !== undefined) return undefined;
  return [...new Set(states.flatMap(({ needs }) => needs ?? []))].find((needs) => company.mayYetDo(needs));
}
