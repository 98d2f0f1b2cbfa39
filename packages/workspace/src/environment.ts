import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join, posix, sep } from 'node:path';
import { parse } from 'dotenv';
import { decodeLossy } from '#config';
import { isBaseVariable, matcherOf, registryVariables } from './base-variables.js';
import type { Environment, Place, PlaceOptions, Role } from './port.js';

// What Nx and the package manager set for the running task. NX_INVOCATION_ANCESTOR_PIDS stays: Nx needs it to stop a recursion.
const taskVariable =
  /^(NX_(TASK_|RALPH_KEY|TERMINAL_|WORKSPACE_ROOT|WORKSPACE_REPO_KEY|READY_)\w*|NX_(FORKED_TASK_EXECUTOR|CLI_SET|STREAM_OUTPUT|PREFIX_OUTPUT|BASE|HEAD|CACHE_FAILURES|DRY_RUN|GRAPH_CREATION)|(NX_ORIGINAL_)?FORCE_COLOR|LERNA_PACKAGE_NAME)$/;
const launcherVariable =
  /^(npm_(package|lifecycle)_\w+|npm_command|npm_config_(local_prefix|call|package|workspaces?|argv|frozen_lockfile)|INIT_CWD|PROJECT_CWD|BERRY_BIN_FOLDER|OLDPWD|GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|NX_(PROJECT_GRAPH_CACHE_DIRECTORY|SOCKET_DIR|DAEMON_SOCKET_DIR))$/i;
// Gates run an agent's code too, and a pass of a rejected attempt must reach no cache that others trust.
const remoteCacheVariable = /^NX_(SELF_HOSTED_REMOTE_CACHE_\w+|CLOUD_\w+|KEY|POWERPACK_\w+)$/i;
// Nx never overrides a variable that is set, so these came from the shell whatever a .env file says.
const shellVariable = /^(PATH|HOME|USER|SHELL|TMPDIR|LANG|TERM|SYSTEMROOT)$/i;

/** The environments of everything that a run starts, derived from the executor's own. */
export class Environments {
  readonly withheld: Record<string, string>;
  readonly #dotEnvFiles = new Map<string, Record<string, string>>();
  readonly #registryVariables: string[];

  constructor(
    private readonly root: string,
    projectRoot: string,
    private readonly env: Environment,
    withhold: string[] = [],
  ) {
    this.withheld = Object.fromEntries(withhold.map((name) => [name, env[name]?.trim() ?? '']));
    this.#registryVariables = registryVariables(root, env);
    for (const folder of new Set(['.', projectRoot])) {
      const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
      for (const path of names.filter(isDotEnvFile).map((name) => posix.join(folder, name))) {
        const file = join(root, path);
        if (statSync(file, { throwIfNoEntry: false })?.isFile())
          this.#dotEnvFiles.set(path, parse(decodeLossy(readFileSync(file))));
      }
    }
  }

  here(only = ['*']): Place {
    const urls = Object.values(this.withheld).filter((value) => value.includes('://'));
    const isAllowed = matcherOf([...only, ...this.#registryVariables]);
    const isPassed = (name: string): boolean =>
      isAllowed(name) ||
      isBaseVariable(name, this.env[name]) ||
      [...this.#dotEnvFiles.values()].some(({ [name]: value }) => value === this.env[name] || value?.includes('$'));
    const isLeftOut = (name: string): boolean =>
      !isPassed(name) ||
      taskVariable.test(name) ||
      name in this.withheld ||
      urls.some((url) => this.env[name]?.includes(url));
    return { cwd: this.root, env: { ...without(this.env, isLeftOut), NX_TUI: 'false' } };
  }

  place(role: Role, cwd: string, { cacheDirectory, shared, listed, declared }: PlaceOptions): Place {
    const files = [...this.#dotEnvFiles];
    const isLoadedFrom = (isShared: boolean, name: string): boolean =>
      !shellVariable.test(name) &&
      files.some(
        ([path, { [name]: value }]) =>
          shared.includes(path) === isShared &&
          value !== undefined &&
          (value === this.env[name] || value.includes('$')),
      );
    const isAllowed = matcherOf([...listed, ...declared, ...this.#registryVariables]);
    // A variable of a .env file that stays behind passes only by its exact name in the user's own list.
    const isPassed = (name: string): boolean =>
      listed.includes(name) ||
      (!isLoadedFrom(false, name) &&
        (isAllowed(name) || isBaseVariable(name, this.env[name]) || isLoadedFrom(true, name)));
    const env = without(
      this.here().env,
      (name) =>
        (launcherVariable.test(name) && !listed.includes(name)) || remoteCacheVariable.test(name) || !isPassed(name),
    );
    const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
    // A gate must not pass with a program that the commit no longer provides. An agent's CLI may live in such a folder.
    const folders = (env[pathName]?.split(delimiter) ?? []).filter(
      (folder) => role === 'agent' || !this.#holdsUsersPrograms(folder),
    );
    return {
      cwd,
      env: {
        ...env,
        [pathName]: [join(cwd, 'node_modules', '.bin'), ...folders].join(delimiter),
        // pnpm's and Yarn's launchers point these at the user's own dependencies.
        NODE_PATH:
          env.NODE_PATH?.split(delimiter)
            .filter((path) => !path.startsWith(this.root + sep))
            .join(delimiter) || undefined,
        NODE_OPTIONS:
          env.NODE_OPTIONS?.replace(
            /--(require|experimental-loader)[ =]("[^"]*|\S*)\.pnp\.(cjs|loader\.mjs)"?/g,
            '',
          ).trim() || undefined,
        ...nxApart(cacheDirectory),
        ...(role === 'agent' ? {} : { CI: 'true' }),
      },
    };
  }

  /** The folders that Nx and the package managers put on PATH for the programs of the user's own dependencies. */
  #holdsUsersPrograms(folder: string): boolean {
    const isInCheckout = folder.startsWith(this.root + sep) && folder.endsWith(join('node_modules', '.bin'));
    return isInCheckout || folder === this.env.BERRY_BIN_FOLDER;
  }
}

/** The names that Nx loads: `.env`, `.env.local`, `.local.env`, `.env.<target>` and the like. */
function isDotEnvFile(name: string): boolean {
  return /^\.env(\.|$)|^\..+\.env$/.test(name) && !/\.(example|sample|template|dist)$/.test(name);
}

function without(env: Environment, isLeftOut: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isLeftOut(name)));
}

/** For an Nx that shares no cache with any other. */
export function nxApart(cacheDirectory: string): Environment {
  return {
    NX_CACHE_DIRECTORY: join(cacheDirectory, 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(cacheDirectory, 'workspace-data'),
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    // Nx 22 fetches and runs its Cloud client all the same, unless it cannot ask for it.
    NX_CLOUD_API: 'offline://nx-ralph',
    NX_SKIP_REMOTE_CACHE: 'true',
  };
}
