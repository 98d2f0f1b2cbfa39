import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type SavedWork, sharedSettings } from './agent-worktree.js';
import { Clone, type CloneTemplate } from './clone.js';
import { type AgentConduct, conductIn } from './conduct.js';
import { stageCaseRenames } from './letter-case.js';
import { openRepository, Repository } from './repository.js';
import { readSettings, type Setting } from './settings.js';
import { nestedRepositories, stageFiles, stageForcedFiles } from './staging.js';
import { commitTree } from './trees.js';

/** How an agent's repository was when the agent started. */
export interface AgentStart {
  branch: string;
  base: string;
  gitConfig: string;
}

export interface WorkSoFar {
  /** Its files are the agent's, and all that git writes for it goes to the scratch folder. */
  repository: Repository;
  files: SavedWork;
  conduct: AgentConduct;
}

/** What `AgentWorktree.save` would find now, for a program inside that worktree. It changes nothing there. */
export async function readWorkSoFar(workspaceRoot: string, scratch: string, start: AgentStart): Promise<WorkSoFar> {
  const agents = await openRepository(workspaceRoot);
  const { root } = agents;
  const settings = await readSettings(agents);
  const template = await templateFor(agents, settings, start.branch, scratch);
  const [own, clone] = [new Clone(agents, scratch, template, settings), new Clone(agents, root, template, settings)];
  own.create(start.base);
  // LFS looks for the user's files only in the alternates that a repository names itself.
  own.write('objects/info/alternates', own.read('objects/info/alternates') + clone.read('objects/info/alternates'));
  own.write('info/exclude', clone.read('info/exclude'));
  const repository = new Repository(root, agents.prefix, own.directory, own.directory, agents.objectFormat, true);
  const { git } = repository;

  // The controller's index knows which files are unchanged, even those that a filter of the user's has written.
  const index = join(own.directory, 'index');
  rmSync(`${index}.lock`, { force: true });
  cpSync(`${root}.index`, index, { preserveTimestamps: true });
  const renamed = existsSync(`${root}.INDEX`) ? await stageCaseRenames(git) : undefined;
  const nested = await nestedRepositories(git);
  const { unaddable } = await stageFiles(git);
  await stageForcedFiles(git, clone, renamed);
  const files = {
    commit: await commitTree(repository, await git.text(['write-tree']), start.base, 'The work so far'),
    nested: nested.map((path) => repository.toWorkspacePath(path)),
    unaddable: unaddable.map(({ path, why }) => ({ path: repository.toWorkspacePath(path), why })),
  };
  const config = { given: start.gitConfig, left: clone.read('config') };
  return { repository, files, conduct: await conductIn(clone, start.base, config, git) };
}

async function templateFor(
  { git }: Repository,
  settings: Setting[],
  branch: string,
  scratch: string,
): Promise<CloneTemplate> {
  const own: Setting[] = [
    ['user.name', 'nx-ralph'],
    ['user.email', 'nx-ralph@localhost'],
    // The global config may name hooks.
    ['core.hookspath', join(scratch, '.git', 'hooks')],
  ];
  return {
    branch,
    refs: await git.text(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes']),
    settings: [...own, ...settings.filter(([key]) => sharedSettings.test(key))],
  };
}
