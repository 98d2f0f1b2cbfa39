export { openWorkspace } from './workspace.js';
