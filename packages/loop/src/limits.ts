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
  const { options, project, tally } = run;
  if (tally.iterations >= iterationLimit(run)) {
    const wasAskedFor = options.maxIterations !== undefined;
    return {
      why: `The limit of ${iterationLimit(run)} iterations is reached (${wasAskedFor ? '--maxIterations' : 'limits.iterations'}).`,
      wasAskedFor,
    };
  }
  return (budgetLeft(run) ?? 1) > 0
    ? undefined
    : { why: costLimitReached(project.settings.limits.costUsd), wasAskedFor: false };
}

export function costLimitReached(costUsd: number | undefined): string {
  return `The cost limit of $${costUsd} is reached (limits.costUsd).`;
}
