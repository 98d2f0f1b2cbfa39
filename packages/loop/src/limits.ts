import type { Settings } from '#config';
import { type Amount, sum } from './calls/budget.js';
import type { Refusal } from './calls/provider.js';
import type { Run } from './run.js';
import { countedTokens, grouped, noUsage, type Usage } from './usage.js';

/** What a run has used up so far. */
export interface Meter {
  startedAt: number;
  iterations: number;
  /** Coders that are starting or at work, and so not yet counted. */
  coders: number;
  /** How many agents may work at once, and what those at work may still spend. */
  agents: number;
  grants: Set<Amount>;
  usage: Usage;
  waitedMs: number;
  /** Workers that wait at the same time count that time once. */
  waitedUntil: number;
  /** The agents whose provider refused their last call, by `agentKey`. */
  refusals: Map<string, Refusal>;
  /** What is said only once in a run. */
  warnings: Set<string>;
}

/** As much of a run as its limits need. */
export interface Metered
  extends
    Pick<Run, 'options' | 'project' | 'config' | 'company'>,
    Partial<Pick<Run, 'turn' | 'orders' | 'orderedSince'>> {
  tally: Meter;
}

export function startMeter(agents = 1): Meter {
  return {
    startedAt: Date.now(),
    iterations: 0,
    coders: 0,
    agents,
    grants: new Set(),
    waitedUntil: 0,
    usage: noUsage,
    waitedMs: 0,
    refusals: new Map(),
    warnings: new Set(),
  };
}

export function iterationLimit({ options, project }: Pick<Run, 'options' | 'project'>): number {
  return options.maxIterations ?? project.settings.limits.iterations;
}

/** Limits, with what counts against them. */
interface Bound {
  limits: Pick<Settings['limits'], 'costUsd' | 'tokens' | 'runSeconds'>;
  startedAt: number;
  spent: Amount;
  granted: Amount;
  agents: number;
  scope: string;
}

/** The project's limits hold for its run. Those at the top of the config hold for all builds of one command together. */
export function boundsOf({ project, config, company, tally }: Metered): Bound[] {
  const { startedAt, agents } = tally;
  const own = {
    limits: project.settings.limits,
    startedAt,
    spent: spentBy(tally),
    granted: sum([...tally.grants]),
    agents,
    scope: '',
  };
  const { costUsd, tokens, runSeconds } = config.limits ?? {};
  if (!company || (costUsd ?? tokens ?? runSeconds) === undefined) return [own];
  const members = company.roll.members();
  const others = [...members].flatMap(([name, member]) => (name === project.name ? [] : member));
  const toCome = company.fellows.filter(({ name }) => members.get(name)?.state !== 'ended');
  const shared = {
    limits: { costUsd, tokens, runSeconds },
    startedAt: Math.min(startedAt, ...[...members.values()].map((member) => member.startedAt)),
    spent: sum([own.spent, ...others.map(({ spent }) => spent)]),
    granted: sum([own.granted, ...others.map(({ granted }) => granted)]),
    // Nx runs three tasks at a time, unless it is told otherwise.
    agents: toCome.slice(0, 2).reduce((count, { settings }) => count + settings.parallel, agents),
    scope: ' by all projects together',
  };
  return [own, shared];
}

export function spentBy({ usage }: Meter): Amount {
  return { costUsd: usage.costUsd ?? 0, tokens: countedTokens(usage) };
}

/** When `limits.runSeconds` is up, in milliseconds since the epoch. */
export function deadline(run: Metered): number {
  return Math.min(...boundsOf(run).map(({ startedAt, limits }) => startedAt + (limits.runSeconds ?? Infinity) * 1000));
}

/** Why no further agent may start. Reaching `--maxIterations` is what the user asked for, and no failure. */
export function limitReached(run: Metered): { why: string; wasAskedFor: boolean } | undefined {
  const { options, tally } = run;
  if (tally.iterations + tally.coders >= iterationLimit(run)) {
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
export function spendingLimitReached(run: Metered, marginUsd = 0): string | undefined {
  for (const { limits, spent, startedAt, scope } of boundsOf(run)) {
    const { costUsd = Infinity, tokens = Infinity, runSeconds = Infinity } = limits;
    if (spent.costUsd + marginUsd >= costUsd)
      return `The cost limit of $${costUsd} is reached${scope} (limits.costUsd).`;
    if (spent.tokens >= tokens) return `The limit of ${grouped(tokens)} tokens is reached${scope} (limits.tokens).`;
    if (Date.now() >= startedAt + runSeconds * 1000)
      return `The time limit of ${runSeconds} s is reached${scope} (limits.runSeconds).`;
  }
  return undefined;
}

/** Why an agent ended as `out-of-budget`. A CLI is given its cap rounded, and the user may have given it another. */
export function budgetSpent(run: Metered): string {
  return (
    spendingLimitReached(run, 0.001) ??
    "The agent reached a spending cap of its own. Raise that in the agent's args or settings."
  );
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
