export { toGraph } from './graph.js';
export { openWorkspace } from './workspace.js';
