import { localFiles } from '#agents';
import { type Agent, RalphError } from '#config';
import { declaredIn } from '#core';
import { AgentWorktree, GateWorktree, type Repository, untrackedFiles, type Worktree } from '#git';
import type { Session } from '#project';
import { makeRoom, worktreesFolder } from './layout.js';
import { noteGrants } from './nx-cache.js';
import { Site } from './site.js';
import { Surroundings } from './surroundings.js';

/** `declared` gives the variables that the targets on the branch's tip declare. */
export async function openSites(
  session: Session,
  repository: Repository,
  branch: string,
  { slots: [first = 1, ...others], agents, declared }: { slots: number[]; agents: Agent[]; declared: () => string[] },
): Promise<{ agentSites: [Site<AgentWorktree>, ...Site<AgentWorktree>[]]; gateSite: Site<GateWorktree> }> {
  const { project, emit } = session;
  const { copy } = project.settings.worktree;
  for (const { path } of copy) {
    if ((await untrackedFiles(repository, [path])).length === 0)
      emit({ type: 'warning', text: `worktree.copy names ${path}, which matches no untracked or ignored file.` });
  }
  const shared = await untrackedFiles(repository, [
    ...copy.filter(({ agent }) => agent).map(({ path }) => path),
    ...agents.flatMap(localFiles),
  ]);
  const openSlot = (slot: number): Promise<Site<AgentWorktree>> =>
    openAgentSite(session, repository, { name: slot === 1 ? 'agent' : `agent-${slot}`, branch, shared, declared });
  const gates = openGateSite(session, repository, branch, declared);
  const [gateSite, ...agentSites] = await Promise.all([gates, openSlot(first), ...others.map(openSlot)]);
  return { agentSites, gateSite };
}

export async function openAgentSite(
  session: Session,
  repository: Repository,
  {
    name,
    branch,
    shared,
    declared = () => [],
  }: { name: string; branch: string; shared: string[]; declared?: () => string[] },
): Promise<Site<AgentWorktree>> {
  const worktree = await AgentWorktree.open(repository, rootOf(session, repository, name), branch);
  const surroundings = await Surroundings.open(session, repository, {
    role: 'agent',
    name,
    worktree,
    shared,
    declared,
  });
  return new Site(session, repository, worktree, surroundings, shared);
}

/** The caller holds the merge lock. */
export async function openGateSite(
  session: Session,
  repository: Repository,
  branch: string,
  declared = (): string[] => declaredIn(session.workspace.graph),
): Promise<Site<GateWorktree>> {
  const shared = await untrackedFiles(
    repository,
    session.project.settings.worktree.copy.map(({ path }) => path),
  );
  const worktree = await GateWorktree.open(repository, rootOf(session, repository, 'gates'), branch);
  const surroundings = await Surroundings.open(session, repository, {
    role: 'gates',
    name: 'gates',
    worktree,
    shared,
    declared,
  });
  const site = new Site(session, repository, worktree, surroundings, shared);
  noteGrants(session, site);
  return site;
}

function rootOf({ project, workspace }: Session, repository: Repository, name: string): string {
  const folder = worktreesFolder(repository, project.settings.worktree);
  return makeRoom(repository, folder, name, workspace.dependencies.localPaths());
}

/** Shows a commit that has landed. That it cannot be set up is no agent's fault. `trusted` stands for the tip in set-up. */
export async function prepareTip(site: Site<Worktree>, tip: string, tree = tip, trusted = tip): Promise<void> {
  const prepared = await site.prepare({ head: tip, tree, tip: trusted });
  if ('tree' in prepared) return site.requireOwnEnvironments();
  throw new RalphError(
    `A fresh worktree of ${tip.slice(0, 7)} cannot be set up. ${prepared.failure.output}\n\nIf it needs a git-ignored file such as .npmrc, list that in ralph.config.ts: worktree: { copy: [{ path: '.npmrc', agent: true }] }.`,
  );
}
