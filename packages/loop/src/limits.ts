import type { Run, Tally } from './run.js';

/** As much of a run as its limits need. */
export interface Metered extends Pick<Run, 'options' | 'project'> {
  tally: Pick<Tally, 'iterations' | 'costUsd' | 'waitedMs' | 'outages'>;
}

export function iterationLimit({ options, project }: Pick<Run, 'options' | 'project'>): number {
  return options.maxIterations ?? project.settings.limits.iterations;
}

export function budgetLeft({ project, tally }: Metered): number | undefined {
  const { costUsd } = project.settings.limits;
  return costUsd === undefined ? undefined : costUsd - (tally.costUsd ?? 0);
}

/** Why no further agent may start. Reaching `--maxIterations` is what the user asked for, and no failure. */
export function limitReached(run: Metered): { why: string; wasAskedFor: boolean } | undefined {
  const { options, tally } = run;
  if (tally.iterations >= iterationLimit(run)) {
    const wasAskedFor = options.maxIterations !== undefined;
    return {
      why: `The limit of ${iterationLimit(run)} iterations is reached (${wasAskedFor ? '--maxIterations' : 'limits.iterations'}).`,
      wasAskedFor,
    };
  }
  const why = spendingLimitReached(run);
  return why === undefined ? undefined : { why, wasAskedFor: false };
}

/** The limits that hold for every role. A reviewer is no iteration, so the last iteration's work can still land. */
export function spendingLimitReached(run: Metered): string | undefined {
  return (budgetLeft(run) ?? 1) > 0 ? undefined : costLimitReached(run.project.settings.limits.costUsd);
}

export function costLimitReached(costUsd: number | undefined): string {
  return `The cost limit of $${costUsd} is reached (limits.costUsd).`;
}
