import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import type { NxJsonConfiguration, TargetConfiguration } from '@nx/devkit';
import type { ProjectConfig, RalphConfig } from '#config';
import { configFiles } from '#light/config';

export interface ProjectFiles {
  /** What selects the project for `nx affected`. */
  inputs: string[];
  /** The same of its dependencies. */
  inherited: string;
  /** Where its delta may be. */
  deltas: string[];
}

const delta = 'IMPLEMENTATION_DELTA.json';

/** A key decides about a hit, but `nx affected` goes by files, wherever they are. Reads no backlog. */
export function projectFiles(
  workspaceRoot: string,
  config: RalphConfig | undefined,
  nxJson: NxJsonConfiguration,
): (root: string, own: ProjectConfig | undefined) => ProjectFiles {
  // Were a delta among the inputs, writing it would make the next run a miss.
  const sources = ['{projectRoot}/**/*', `!{projectRoot}/**/${delta}`];
  const inherited = knowsDependencyFiles() ? `^{projectRoot}/**/!(${delta})` : '^default';
  const shared = ['ralph.config.*', ...configFiles(workspaceRoot).slice(1), 'specs/**/*.{md,markdown}'];
  const sharedLayers = filesOfLayers(workspaceRoot, config?.verify, nxJson);
  return (root, own) => {
    const named = [own?.backlog, own?.context, ...(own?.models ?? [])].flatMap((path) => (path ? toPath(path) : []));
    const outside = [
      ...shared,
      ...(own?.verify ? filesOfLayers(workspaceRoot, own.verify, nxJson) : sharedLayers),
      // `models` may name a folder, and a progress.json has its stories beside it.
      ...(own?.models ?? []).map((glob) => `${toPath(glob)}/**/*`),
      ...named.map((path) => path.replace(/(?<=(^|\/)ralph-workspace\/)progress\.json$/, '**/*')),
    ].filter((path) => !path.startsWith('!') && !path.startsWith(`${root}/`) && !path.startsWith('../'));
    const folders = own?.context
      ? [posix.dirname(toPath(own.context))]
      : ['specs', '.agent', '.'].map((folder) => posix.join(root, folder));
    return {
      inputs: [
        ...sources,
        ...(root === '.' ? ['!{projectRoot}/.nx-ralph/**/*'] : []),
        ...[...new Set(outside)].map((path) => `{workspaceRoot}/${path}`),
        ...(own?.models || own?.context ? [`!{workspaceRoot}/**/${delta}`] : []),
      ],
      inherited,
      deltas: folders.map((folder) => `{workspaceRoot}/${posix.join(folder, delta)}`),
    };
  };
}

/** The files that command layers name, and those that nx.json gives the others as inputs. */
function filesOfLayers(root: string, layers: RalphConfig['verify'], nxJson: NxJsonConfiguration): string[] {
  const named = new Set(['default']);
  const inputs: NonNullable<TargetConfiguration['inputs']> = [];
  const scripts: string[] = [];
  for (const layer of layers ?? ['build', 'typecheck', 'lint', 'test', 'e2e']) {
    const { target = '', command = '' } = typeof layer === 'string' ? { target: layer } : layer;
    for (const defaults of [nxJson.targetDefaults?.[target] ?? []].flat()) inputs.push(...(defaults.inputs ?? []));
    const words = command.split(/[\s;&|"'=<>()]+/).filter((word) => /^[\w.][\w./@-]{0,200}$/.test(word));
    scripts.push(...words.map(toPath).filter((word) => isFile(join(root, word))));
  }
  for (const input of inputs) if (typeof input === 'string') named.add(input.replace(/^\^/, ''));
  for (const name of named)
    for (const input of nxJson.namedInputs?.[name] ?? []) if (typeof input === 'string') named.add(input);
  return [...scripts, ...[...named].flatMap((input) => /^\{workspaceRoot\}\/(.*)/.exec(input)?.[1] ?? [])];
}

function knowsDependencyFiles(): boolean {
  const { version } = createRequire(import.meta.url)('nx/package.json') as { version: string };
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major > 22 || minor >= 7;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function toPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/\/$/, '');
}
