import type { Settings } from '#config';
import type { Refusal } from './calls/provider.js';
import type { Run } from './run.js';
import { countedTokens, grouped, noUsage, type Usage } from './usage.js';

/** What a run has used up so far. */
export interface Meter {
  startedAt: number;
  iterations: number;
  usage: Usage;
  waitedMs: number;
  /** The agents whose provider refused their last call, by `agentKey`. */
  refusals: Map<string, Refusal>;
  /** What is said only once in a run. */
  warnings: Set<string>;
}

/** As much of a run as its limits need. */
export interface Metered extends Pick<Run, 'options' | 'project'> {
  tally: Meter;
}

export function startMeter(): Meter {
  return {
    startedAt: Date.now(),
    iterations: 0,
    usage: noUsage,
    waitedMs: 0,
    refusals: new Map(),
    warnings: new Set(),
  };
}

export function iterationLimit({ options, project }: Pick<Run, 'options' | 'project'>): number {
  return options.maxIterations ?? project.settings.limits.iterations;
}

export function budgetsLeft({ project, tally }: Metered): { budgetUsd?: number; budgetTokens?: number } {
  const { costUsd, tokens } = project.settings.limits;
  return {
    budgetUsd: costUsd === undefined ? undefined : costUsd - (tally.usage.costUsd ?? 0),
    budgetTokens: tokens === undefined ? undefined : tokens - countedTokens(tally.usage),
  };
}

/** When `limits.runSeconds` is up, in milliseconds since the epoch. */
export function deadline({ project, tally }: Metered): number {
  return tally.startedAt + (project.settings.limits.runSeconds ?? Infinity) * 1000;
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
  const { costUsd, tokens = 0, runSeconds } = run.project.settings.limits;
  const { budgetUsd = 1, budgetTokens = 1 } = budgetsLeft(run);
  if (budgetUsd <= 0) return costLimitReached(costUsd);
  if (budgetTokens <= 0) return `The limit of ${grouped(tokens)} tokens is reached (limits.tokens).`;
  return Date.now() >= deadline(run) ? `The time limit of ${runSeconds} s is reached (limits.runSeconds).` : undefined;
}

/** Why an agent ended as `out-of-budget`. A CLI is given its cap rounded, and the user may have given it another. */
export function budgetSpent(run: Metered): string {
  const { costUsd } = run.project.settings.limits;
  const ownCap = "The agent reached a spending cap of its own. Raise that in the agent's args or settings.";
  return spendingLimitReached(run) ?? ((budgetsLeft(run).budgetUsd ?? 1) < 0.001 ? costLimitReached(costUsd) : ownCap);
}

/** The limits that a build and a planner share. */
export function describeRunLimits({ costUsd, tokens, runSeconds, waitSeconds }: Settings['limits']): string {
  return [
    costUsd === undefined ? 'no cost limit' : `$${costUsd}`,
    tokens === undefined ? 'no token limit' : `${grouped(tokens)} tokens`,
    runSeconds === undefined ? 'no time limit' : `${runSeconds} s in all`,
    `${waitSeconds} s of waiting for providers`,
  ].join(', ');
}

function costLimitReached(costUsd: number | undefined): string {
  return `The cost limit of $${costUsd} is reached (limits.costUsd).`;
}
