import { prepareTip } from '#worktrees';
import type { Worker } from '../worker.js';

/**
 * Has a new agent's worktree set up while the gates check the tip. Without the sandbox the gates' own goes first, since two
 * installs may spoil the cache that they then share. `worktree.setup` may reset a database that the gates use, so it waits.
 */
export async function setUpAhead({ agentSite, gateSite, baseline, project }: Worker, tip: string): Promise<void> {
  if (baseline.tip === tip || agentSite.isSetUp || project.settings.worktree.setup !== undefined) return;
  if (!gateSite.isSetUp && !project.settings.sandbox) await prepareTip(gateSite, tip);
  agentSite.prepareAhead({ head: tip, tree: tip, tip });
}
