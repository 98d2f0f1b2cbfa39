// For the hook that works out cache keys, which Nx loads anew for each command. The index brings the sandbox along.
export { type NxGraph, toGraph } from './graph.js';
export { scanImports } from './imports.js';
