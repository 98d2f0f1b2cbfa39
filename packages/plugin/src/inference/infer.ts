import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CreateNodesContextV2, CreateNodesResultV2 } from '@nx/devkit';
import { rootsOfBacklog } from '#light/backlog';
import { attemptPath } from '#light/config';
import { rememberedConfig } from './config.js';
import { projectFiles } from './inputs.js';
import { findProjects } from './projects.js';
import { type RalphPluginOptions, ralphTargets } from './targets.js';

/** Never reads a backlog, and never fails on the config: an error here would break every target of the workspace. */
export async function infer(
  files: readonly string[],
  options: RalphPluginOptions | undefined,
  { workspaceRoot, nxJsonConfiguration }: CreateNodesContextV2,
): Promise<CreateNodesResultV2> {
  const config = await rememberedConfig(workspaceRoot).catch(() => undefined);
  const rootsWithInputs = new Set(files.flatMap(rootsOfInput));
  const projects = findProjects(workspaceRoot, files);
  const configured = new Set(Object.keys(config?.projects ?? {}));
  const filesOf = projectFiles(workspaceRoot, config, nxJsonConfiguration);
  const described = projects.map((project) => {
    const own = configured.size > 0 ? config?.projects?.[project.name()] : undefined;
    // Nobody can tell which projects a broken config names. With all the targets, each can at least say what is wrong.
    const isSetUp =
      !config || rootsWithInputs.has(project.root) || (configured.size > 0 && configured.has(project.name()));
    return { ...project, own, isSetUp };
  });
  // A command at the top of the config is the same for all who inherit it, so one of them is enough to run it.
  const heirs = described.filter(({ own }) => !own?.verify).sort((a, b) => (a.root < b.root ? -1 : 1));
  const firstHeir = heirs.find(({ isSetUp }) => isSetUp) ?? heirs[0];
  const isAttempt = existsSync(join(workspaceRoot, attemptPath));
  return described.map((project) => {
    const { root, manifest, own, isSetUp } = project;
    const ownFiles = filesOf({ ...project, ownsCommands: own?.verify !== undefined || project === firstHeir });
    return [manifest, { projects: { [root]: ralphTargets(options, root, ownFiles, isSetUp, isAttempt) } }];
  });
}

/** The project roots that a file would be a backlog or a spec of. */
function rootsOfInput(file: string): string[] {
  const steps = file.split('/');
  const last = steps.at(-1) ?? '';
  if (last === 'CONTEXT.json')
    return [posix.dirname(file), posix.dirname(file.replace(/(^|\/)(specs|\.agent)\/(?=[^/]*$)/, '$1'))];
  const ends = steps.flatMap((step, index) => (last.endsWith('.md') && step === 'specs' ? index : []));
  return [...ends.map((end) => steps.slice(0, end).join('/') || '.'), ...rootsOfBacklog(file)];
}
