import { foreignId, nextTask, type Task, type TaskState } from '#backlog';
import { limitReached } from './limits.js';
import type { LoopEnd } from './loop.js';
import { currentStates, progressOf } from './progress.js';
import type { Run } from './run.js';
import { currentStories, isDue, type StoryState } from './stories/state.js';

/** What a run's workers share. Only the one who has the turn changes it. */
export interface Board extends LoopEnd {
  /** The ids of the tasks and stories that someone works on, and whether each must have the project to itself. */
  inFlight: Map<string, { isAlone: boolean }>;
  checkedStories: Set<string>;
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
    (entry) => isDue(entry, options) && !board.checkedStories.has(entry.story.id),
  );
  if (story) return { kind: 'story', story };

  const states = await currentStates(run, tip);
  const isWanted = ({ id }: Task): boolean => id === (options.task ?? id) && !board.inFlight.has(id);
  const task = nextTask(states, isWanted);
  if (options.once && board.taken > 0) return { kind: 'end', fellShort: false };
  if (!task && board.inFlight.size > 0) return { kind: 'wait' };
  if (!task && options.task !== undefined && states.some((entry) => entry.state === 'open' && isWanted(entry.task)))
    return { kind: 'end', stopped: `${options.task} now depends on a task that is not done.`, fellShort: true };
  if (!task) {
    const awaited = awaitedTask(run, states);
    return awaited ? { kind: 'wait', awaited } : { kind: 'end', fellShort: false };
  }
  if (board.failuresInARow >= mostFailuresInARow) {
    const stopped = `${board.failuresInARow} tasks in a row failed, so something may be wrong with all of them.`;
    return { kind: 'end', stopped, fellShort: false };
  }
  const limit = progressOf(run, task).stage === 'open' ? limitReached(run) : undefined;
  // A coder that its provider turns away is no iteration after all.
  if (limit && board.inFlight.size > 0) return { kind: 'wait' };
  return limit ? { kind: 'end', stopped: limit.why, fellShort: !limit.wasAskedFor } : { kind: 'task', task, states };
}

/** A task that holds one of these up, and that another build of the same command may yet do. */
export function awaitedTask({ company }: Pick<Run, 'company'>, states: TaskState[]): string | undefined {
  const isFellow = (id: string): boolean =>
    company?.fellows.some(({ name }) => name === foreignId(id)?.project) ?? false;
  return states.find(({ needs }) => needs !== undefined && isFellow(needs))?.needs;
}
