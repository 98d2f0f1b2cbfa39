// Starts Nx on the project graph that it gets on stdin. With none, Nx makes the graph, but only once.
// Usage: node nx-on-graph.cjs <Nx's bin> <arguments>
const { ChildProcess } = require('node:child_process');
const { mkdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const folder = process.env.NX_WORKSPACE_DATA_DIRECTORY ?? join('.nx', 'workspace-data');
const graph = readFileSync(0);
mkdirSync(folder, { recursive: true });
rmSync(join(folder, 'project-graph.json'), { force: true });
if (graph.length > 0) writeFileSync(join(folder, 'project-graph.json'), graph);

// This is how Nx Cloud's agents share one graph: https://github.com/nrwl/nx/blob/22.0.0/packages/nx/src/project-graph/project-graph.ts
const reuse = { NX_FORCE_REUSE_CACHED_GRAPH: { value: 'true' } };
// Nx 22 and 23 then start a process for each plugin only to ask for its hooks. Plugins that make a graph stay isolated.
const inProcess = graph.length > 0 && { NX_ISOLATE_PLUGINS: { value: 'false' } };
// On the prototype, the variables reach no task, which may start Nx in another workspace.
Object.setPrototypeOf(process.env, Object.defineProperties({}, { ...reuse, ...inProcess }));

// An Nx that a task starts makes a graph of its own, in which tests may be cached. This Nx must not see the variable.
const prototype = /** @type {any} */ (ChildProcess.prototype);
const { spawn } = prototype;
prototype.spawn = function (/** @type {{ envPairs?: string[] }} */ options) {
  options.envPairs?.push('NX_DISABLE_NX_CACHE=true');
  return spawn.call(this, options);
};

process.argv.splice(1, 1);
require(String(process.argv[1]));
