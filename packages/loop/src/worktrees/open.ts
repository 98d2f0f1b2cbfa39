import { join } from 'node:path';
import { localFiles } from '#agents';
import { RalphError } from '#config';
import { AgentWorktree, GateWorktree, type Repository, untrackedFiles, type Worktree } from '#git';
import { buildRoster } from '../calls/roster.js';
import type { Run, Session } from '../run.js';
import type { Role } from '../workspace.js';
import { makeRoom, worktreesFolder } from './layout.js';
import { Site } from './site.js';

export async function openSites(
  session: Session,
  repository: Repository,
  branch: string,
  [first = 1, ...others]: number[],
): Promise<Pick<Run, 'agentSite' | 'agentSites' | 'gateSite'>> {
  const { workspace, project, emit } = session;
  const { copy } = project.settings.worktree;
  const folder = worktreesFolder(repository, project.settings.worktree);
  const rootOf = (name: string): string => makeRoom(repository, folder, name, workspace.dependencies.localPaths());
  const siteOf = <W extends Worktree>(role: Role, worktree: W, shared: string[]): Site<W> => {
    // An agent CLI's sandbox lets it write only inside its worktree.
    const cacheDirectory = role === 'agent' ? join(worktree.workspaceRoot, '.nx') : join(folder, 'nx');
    return new Site(
      session,
      repository,
      worktree,
      workspace.place(role, worktree.workspaceRoot, { cacheDirectory, shared }),
      shared,
    );
  };
  const copies = await Promise.all(
    copy.map(async (entry) => ({ ...entry, files: await untrackedFiles(repository, [entry.path]) })),
  );
  for (const { path } of copies.filter(({ files }) => files.length === 0)) {
    emit({ type: 'warning', text: `worktree.copy names ${path}, which matches no untracked or ignored file.` });
  }
  const forAgent = [
    ...copies.filter(({ agent }) => agent).flatMap(({ files }) => files),
    ...(await untrackedFiles(
      repository,
      buildRoster(project.settings).flatMap(({ agent }) => localFiles(agent)),
    )),
  ];
  const openSlot = async (slot: number): Promise<Site<AgentWorktree>> =>
    siteOf(
      'agent',
      await AgentWorktree.open(repository, rootOf(slot === 1 ? 'agent' : `agent-${slot}`), branch),
      forAgent,
    );
  const agentSites = await Promise.all([openSlot(first), ...others.map(openSlot)]);
  return {
    agentSite: agentSites[0],
    agentSites,
    gateSite: siteOf(
      'gates',
      await GateWorktree.open(repository, rootOf('gates')),
      copies.flatMap(({ files }) => files),
    ),
  };
}

/** Shows a commit that has landed. That it cannot be set up is no agent's fault. `trusted` stands for the tip in set-up. */
export async function prepareTip(site: Site<Worktree>, tip: string, tree = tip, trusted = tip): Promise<void> {
  const prepared = await site.prepare({ head: tip, tree, tip: trusted });
  if ('tree' in prepared) return;
  throw new RalphError(
    `A fresh worktree of ${tip.slice(0, 7)} cannot be set up. ${prepared.failure.output}\n\nIf it needs a git-ignored file such as .npmrc, list that in ralph.config.ts: worktree: { copy: [{ path: '.npmrc', agent: true }] }.`,
  );
}
