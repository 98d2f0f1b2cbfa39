import { Turn } from './queue/queue.js';
import type { BuildOptions, Run, Session } from './run.js';

/** How many of a project's tasks may be in flight. */
export function crewSize({ project }: Pick<Session, 'project'>, { once, task }: BuildOptions): number {
  return once || task !== undefined ? 1 : project.settings.parallel;
}

/**
 * Runs `work` once for each of the agents' worktrees, side by side, and returns when all have ended. Each worker is the
 * same run with a worktree and a turn of its own. `lane` names what it works on, for the reports.
 */
export async function withCrew(run: Run, work: (worker: Run, lane: { name?: string }) => Promise<void>): Promise<void> {
  if (run.agentSites.length === 1) return work(run, {});
  await run.turn.away(async () => {
    // The earliest may be the cause of the others.
    const errors: unknown[] = [];
    await Promise.all(
      run.agentSites.map((agentSite) => {
        const lane: { name?: string } = {};
        const turn = new Turn(run.turn.queue);
        const worker: Run = { ...run, agentSite, turn, emit: (event) => run.emit({ ...event, lane: lane.name }) };
        return turn.during(() => work(worker, lane)).catch((error: unknown) => void errors.push(error));
      }),
    );
    if (errors.length > 0) throw errors[0];
  });
}
