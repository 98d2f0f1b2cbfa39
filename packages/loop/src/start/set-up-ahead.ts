import { prepareTip } from '#worktrees';
import type { Worker } from '../worker.js';

/**
 * Has a new agent's worktree set up while the gates check the tip. The gates' own goes first: the check waits for it, and
 * two installs may spoil a cache that they share. `worktree.setup` may reset a database that the gates use, so it waits.
 */
export async function setUpAhead({ agentSite, gateSite, baseline, project }: Worker, tip: string): Promise<void> {
  if (baseline.tip === tip || agentSite.isSetUp || project.settings.worktree.setup !== undefined) return;
  if (!gateSite.isSetUp) await prepareTip(gateSite, tip);
  agentSite.prepareAhead({ head: tip, tree: tip, tip });
}
