import { Environments, nxApart } from './environment.js';
import { type NamedInputs, type NxGraph, toGraph } from './graph.js';
import { dependenciesOf } from './install.js';
import { serveCommand, survey } from './nx.js';
import type { Workspace } from './port.js';
import { runTargets } from './run-targets.js';
import { sync, syncSettings } from './sync.js';

export interface WorkspaceOptions {
  root: string;
  projectGraph: NxGraph;
  /** The root of the project whose target is running. Nx has loaded its `.env` files too. */
  projectRoot: string;
  defaultBase?: string;
  namedInputs?: NamedInputs;
  /** The names of the variables that hold a webhook's URL. */
  withhold?: string[];
}

export function openWorkspace({
  root,
  projectGraph,
  projectRoot,
  defaultBase,
  namedInputs,
  withhold,
}: WorkspaceOptions): Workspace {
  const environments = new Environments(root, projectRoot, process.env, withhold);
  return {
    root,
    graph: toGraph(projectGraph, namedInputs),
    defaultBase,
    withheld: environments.withheld,
    here: (only) => environments.here(only),
    nxApart,
    place: (role, cwd, options) => environments.place(role, cwd, options),
    survey,
    runTargets,
    serveCommand,
    syncSettings,
    sync,
    dependencies: dependenciesOf(root),
  };
}
