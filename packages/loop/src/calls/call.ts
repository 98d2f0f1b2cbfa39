import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentOutcome, type AgentRequest, runAgent } from '#agents';
import type { AgentWorktree } from '#git';
import { writeWhole } from '../files.js';
import { budgetLeft, type Metered } from '../limits.js';
import { resultPath } from '../result.js';
import type { Session } from '../run.js';
import type { Site } from '../worktrees/site.js';

export interface Call extends Pick<
  AgentRequest,
  'agent' | 'role' | 'live' | 'images' | 'taskId' | 'attempt' | 'prompt'
> {
  site: Site<AgentWorktree>;
  /** Variables beyond the worktree's own. */
  env?: Record<string, string>;
  /** The start of its logs' paths, relative to the workspace root. */
  logs: string;
}

/** Starts one fresh agent, in any role, and counts what it costs. */
export async function callAgent(run: Session & Metered, { site, env, logs, ...call }: Call): Promise<AgentOutcome> {
  const { project, workspace, supervisor, signal, tally, emit } = run;
  writeWhole(join(workspace.root, `${logs}-prompt.md`), supervisor.mask(call.prompt));
  const outcome = await runAgent({
    ...call,
    project: project.name,
    cwd: site.place.cwd,
    env: { ...site.place.env, ...env },
    worktreeRoot: site.worktree.root,
    checkout: workspace.root,
    resultFile: join(site.place.cwd, resultPath),
    limits: project.settings.limits,
    budgetUsd: budgetLeft(run),
    log: join(workspace.root, `${logs}-agent.log`),
    signal,
    supervisor,
    onActivity: (line) => emit({ type: 'activity', line }),
  });
  if (outcome.costUsd !== undefined) tally.costUsd = (tally.costUsd ?? 0) + outcome.costUsd;
  // Nx ends the agent a moment before it signals the executor, and that must not be taken for a crash.
  if (outcome.ending.kind === 'cut-off') await sleep(500);
  return outcome;
}
