export type { Backlog, NewTask, Task } from './backlog.js';
export { checkDependencies } from './dependencies.js';
export { nextTask, orderOfWork, type Setback, type TaskState, taskStates } from './order.js';
export { newPrd } from './prd.js';
export { backlogFileNames, maxBacklogBytes, readBacklog } from './read.js';
