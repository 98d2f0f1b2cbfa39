import type { Graph } from '#core';
import type { Command, Finished, RunOptions, SandboxPolicy, Supervisor } from '#process';

export type Environment = Record<string, string | undefined>;

/** A copy of the workspace, and how to run things in it. */
export interface Place {
  cwd: string;
  env: Environment;
  /** Without it, things run as the user. */
  sandbox?: SandboxPolicy;
}

export interface PlaceOptions {
  cacheDirectory: string;
  /** The ignored files that it is given. The variables of other `.env` files are withheld. */
  shared: string[];
  /** The variables that it gets beyond the base set: the config's `env`, and those that targets declare. */
  listed: string[];
  declared: string[];
}

export type Limits = Pick<RunOptions, 'timeoutSeconds' | 'signal' | 'log'> & { supervisor: Supervisor };

export type Role = 'agent' | 'gates';

/** What the loop needs of Nx and the package manager. */
export interface Workspace {
  /** The user's own workspace root. */
  root: string;
  /** The graph of the user's checkout, uncommitted changes included. */
  graph: Graph;
  defaultBase?: string;
  /** The variables that hold a webhook's URL. No place has them. */
  withheld: Record<string, string>;
  /** The user's checkout, for running targets as the user would. With `only`, it has no other variables of the shell beyond the base set. */
  here(only?: string[]): Place;
  /** The variables with which Nx uses the cache in this folder, and no other. */
  nxApart(cacheDirectory: string): Environment;
  /** A worktree, with a strict environment. */
  place(role: Role, cwd: string, options: PlaceOptions): Place;
  /** The graph of the files in a place, and the projects that Nx finds affected between two commits. */
  survey(
    place: Place,
    range: { base: string; head: string },
    limits: Limits,
  ): Promise<{ graph: Graph; affected: string[] } | { failure: Finished }>;
  runTarget(
    place: Place,
    request: { target: string; projects: string[]; useCache: boolean },
    limits: Limits,
  ): Promise<TargetRun>;
  /** The command that runs a task such as `web:serve` until it is ended. */
  serveCommand(place: Place, task: string, args: string[]): Command;
  /** The `sync` key of a place's nx.json. */
  syncSettings(place: Place): SyncSettings;
  /** Runs `nx sync`. */
  sync(place: Place, limits: Limits): Promise<Finished>;
  dependencies: Dependencies;
}

export interface SyncSettings {
  globalGenerators?: string[];
  disabledTaskSyncGenerators?: string[];
}

export interface TargetRun {
  finished: Finished;
  passed: Set<string>;
  cached: Set<string>;
}

export interface InstallRequest {
  manifests: string[];
  /** What the place holds: nothing, a copy of the user's dependencies, or those of an earlier install. */
  onto: 'nothing' | 'copy' | 'installed';
  /** The lockfile must hold as it is. */
  isFrozen: boolean;
  /** The dependencies' own install scripts must run anew. */
  rebuild: boolean;
}

export interface Dependencies {
  /** Globs of the manifests, lockfiles and settings that decide what gets installed. */
  inputs: string[];
  lockfiles: string[];
  /** The files and folders that dependencies are installed from, such as `../tool.tgz`, relative to the workspace root. */
  localPaths(): string[];
  /** Globs of the patches to dependencies. An install does not take back one that it has applied. */
  patches: string[];
  /** Whether an untracked path is the package manager's own, as node_modules is. */
  isInstalledPath(path: string): boolean;
  /** The workspace's own lifecycle scripts, such as `postinstall`, each with its folder. */
  ownScripts(place: Place, manifests: string[]): { command: string; cwd: string }[];
  /** Copies the user's installed dependencies to a place that has none, where that is sound. Says whether it did. */
  copy(place: Place, manifests: string[], limits: Limits): Promise<boolean>;
  /** Returns the command that failed, if one did. It always runs the workspace's own lifecycle scripts. */
  install(
    place: Place,
    request: InstallRequest,
    limits: Limits,
  ): Promise<{ command: string; failure: Finished } | undefined>;
}
