export type { Backlog, FileEdit, NewTask, Setback, Story, Task } from './backlog.js';
export { isBacklog, isNamesake } from './candidate.js';
export { checkDependencies, checkRunnable, findCycle, foreignId } from './dependencies.js';
export {
  backlogFileNames,
  backlogFiles,
  findBacklogs,
  type Folders,
  rootsOfBacklog,
  severalBacklogs,
} from './discovery.js';
export { newBacklog } from './new-backlog.js';
export { nextTask, orderOfWork, type TaskState, taskStates } from './order.js';
export { fetchBacklog, readBacklog, type ReadOptions } from './read.js';
export { maxBacklogBytes, type ReadFile } from './source.js';
