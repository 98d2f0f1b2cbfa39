import {
  formatFiles,
  getProjects,
  logger,
  readJson,
  type Tree,
  updateJson,
  type NxJsonConfiguration,
} from '@nx/devkit';
import { findInstalledAgent } from '#agents';
import { backlogFileNames } from '#backlog';
import { configFileNames } from '#config';
import { defaultTargetNames, type RalphPluginOptions } from '../../inference/targets.js';
import { findRootBacklog, type RootBacklog } from './root-backlog.js';

export interface InitOptions {
  agent?: 'claude' | 'codex';
  project?: string;
}

const plugin = 'nx-ralph/plugin';

export default async function init(tree: Tree, options: InitOptions): Promise<() => void> {
  const agent = options.agent ?? findInstalledAgent(process.env);
  const rootBacklog = findRootBacklog(tree, options.project);
  const existingConfig = configFileNames.find((file) => tree.exists(file));
  const buildTarget = register(tree);
  ignoreReports(tree);
  if (!existingConfig) tree.write('ralph.config.ts', configText(agent ?? 'claude', rootBacklog));
  await formatFiles(tree);

  const projects = [...getProjects(tree)];
  const ready =
    rootBacklog?.project ??
    projects.find(([, { root }]) => backlogFileNames.some((file) => tree.exists(`${root}/${file}`)))?.[0];
  const [example = 'app', { root = 'apps/app' } = {}] =
    projects.find(([, { projectType }]) => projectType === 'application') ?? projects[0] ?? [];
  const isUnattached = existingConfig && rootBacklog && !tree.read(existingConfig, 'utf8')?.includes(rootBacklog.file);
  const lines = [
    !existingConfig &&
      !agent &&
      'No agent was found on PATH. Install claude or codex, or set agent in ralph.config.ts.',
    !existingConfig &&
      rootBacklog &&
      `${rootBacklog.file} is attached to ${rootBacklog.project}. Change that under projects in ralph.config.ts.`,
    isUnattached && `To use ${rootBacklog.file}, add this to ${existingConfig}:\n  ${projectsLine(rootBacklog)}`,
    'Next:',
    !ready &&
      `  Write a backlog in ${root}/prd.json:\n    { "userStories": [{ "id": "US-001", "title": "Add …", "acceptanceCriteria": ["…"], "passes": false }] }`,
    `  nx run ${ready ?? example}:${buildTarget} --dryRun        shows the order and the first prompt`,
    `  nx run ${ready ?? example}:${buildTarget} --commitSetup   commits this set-up and runs the loop`,
  ];
  return () => logger.info(`\n${lines.filter(Boolean).join('\n')}\n`);
}

/** Returns the name of the build target. */
function register(tree: Tree): string {
  const { plugins = [] } = readJson<NxJsonConfiguration>(tree, 'nx.json');
  const entry = plugins.find((candidate) => (typeof candidate === 'string' ? candidate : candidate.plugin) === plugin);
  if (!entry) updateJson<NxJsonConfiguration>(tree, 'nx.json', (json) => ({ ...json, plugins: [...plugins, plugin] }));
  const options = typeof entry === 'object' ? (entry.options as RalphPluginOptions | undefined) : undefined;
  return options?.buildTargetName ?? defaultTargetNames.buildTargetName;
}

function ignoreReports(tree: Tree): void {
  const text = tree.read('.gitignore', 'latin1') ?? '';
  if (/^\/?\.nx-ralph\/?\s*$/m.test(text)) return;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  tree.write(
    '.gitignore',
    Buffer.from(`${text}${text === '' || text.endsWith('\n') ? '' : lineEnd}.nx-ralph${lineEnd}`, 'latin1'),
  );
}

function configText(agent: string, rootBacklog: RootBacklog | undefined): string {
  return `import { defineConfig } from 'nx-ralph';

export default defineConfig({
  agent: '${agent}',
  // A run stops when it has spent this many dollars.
  limits: { costUsd: 25 },${rootBacklog ? `\n  ${projectsLine(rootBacklog)}` : ''}
});
`;
}

function projectsLine({ project, file }: RootBacklog): string {
  const key = /^[a-z_]\w*$/i.test(project) ? project : `'${project.replace(/['\\]/g, '\\$&')}'`;
  return `projects: { ${key}: { backlog: '${file}' } },`;
}
