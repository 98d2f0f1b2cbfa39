import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentOutcome, reportsCost, reportsTokens } from '#agents';
import type { Agent } from '#config';
import { boundsOf, type Metered, spendingLimitReached, spentBy } from '../limits.js';
import type { Session } from '../run.js';
import { countedTokens } from '../usage.js';

/** Dollars and tokens, under the names of their limits. */
export interface Amount {
  costUsd: number;
  tokens: number;
}

export interface Grant {
  /** Infinity where there is no limit. */
  caps: Amount;
  /** Whether the agent used up a cap that was only its share, so that the run may have more. */
  wasShare: (outcome: AgentOutcome) => boolean;
  /** Call it once what the agent spent is in the tally. */
  close: () => void;
}

const kinds = ['costUsd', 'tokens'] as const;
// With ever smaller shares, agents would spend the rest on starting.
const leastShare = 0.1;

export function sum(amounts: (Amount | undefined)[]): Amount {
  const total = (kind: keyof Amount): number => amounts.reduce((soFar, amount) => soFar + (amount?.[kind] ?? 0), 0);
  return { costUsd: total('costUsd'), tokens: total('tokens') };
}

/**
 * Gives an agent its caps. Agents that work at the same time get a share each, since together they would spend what is
 * left several times over. While too little is free, this waits. Undefined when a limit is reached, or the wait
 * is called off. `outgrown` is a share that was too small for work which cannot be handed on.
 */
export async function grantBudget(
  run: Session & Metered,
  agent: Agent,
  outgrown?: Amount,
  isCalledOff?: () => boolean,
): Promise<Grant | undefined> {
  const { tally, company, signal } = run;
  const reports = { costUsd: reportsCost(agent), tokens: reportsTokens(agent) };
  while (!spendingLimitReached(run)) {
    const [costUsd, tokens] = kinds.map((kind) => shareOf(run, kind, 2 * (outgrown?.[kind] ?? 0))) as [Share, Share];
    const shares = { costUsd, tokens };
    const capOf = (kind: keyof Amount): number => (reports[kind] ? shares[kind].share : shares[kind].left);
    if (!signal.aborted && kinds.some((kind) => capOf(kind) <= 0)) {
      await sleep(200, undefined, { signal });
      if (isCalledOff?.()) return undefined;
      continue;
    }
    const caps = { costUsd: capOf('costUsd'), tokens: capOf('tokens') };
    const heldOf = (kind: keyof Amount): number => (reports[kind] && Number.isFinite(caps[kind]) ? caps[kind] : 0);
    const held = { costUsd: heldOf('costUsd'), tokens: heldOf('tokens') };
    const publish = (): void => company?.update({ spent: spentBy(tally), granted: sum([...tally.grants]) });
    tally.grants.add(held);
    publish();
    return {
      caps,
      wasShare(outcome) {
        const used = {
          costUsd: outcome.costUsd ?? 0,
          tokens: countedTokens({ costUsd: null, tokens: outcome.tokens ?? null }),
        };
        return kinds.some((kind) => caps[kind] < shares[kind].left && used[kind] >= caps[kind] * 0.9);
      },
      close() {
        tally.grants.delete(held);
        publish();
      },
    };
  }
  return undefined;
}

interface Share {
  left: number;
  share: number;
}

function shareOf(run: Metered, kind: keyof Amount, wanted: number): Share {
  const shares = boundsOf(run).map(({ limits, spent, granted, agents }) => {
    const limit = limits[kind] ?? Infinity;
    const left = limit - spent[kind];
    const free = left - granted[kind];
    const least = Math.min(left, Math.max(limit * leastShare, wanted));
    // The shares of a whole add up to a little more or less than it.
    return { left, share: free < least * 0.999 ? 0 : Math.min(free, Math.max(left / agents, least)) };
  });
  return { left: Math.min(...shares.map(({ left }) => left)), share: Math.min(...shares.map(({ share }) => share)) };
}
