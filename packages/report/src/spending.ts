import type { MetricsRun } from './metrics.generated.js';

/** Of one run: its calls, those without a cost, dollars, and tokens without the cached ones. */
export type Spending = [calls: number, withoutCost: number, costUsd: number, tokens: number];

export function spendingOf({ usage }: MetricsRun): Spending {
  const { calls, callsWithoutCost, costUsd, tokens } = usage;
  return [calls, callsWithoutCost, Number((costUsd ?? 0).toFixed(4)), tokens ? tokens.input + tokens.output : 0];
}

/** Undefined when no agent was called. */
export function spendingLine(runs: Spending[]): string | undefined {
  const sum = (index: 0 | 1 | 2 | 3): number => runs.reduce((total, run) => total + run[index], 0);
  const [calls, withoutCost, costUsd, tokens] = [sum(0), sum(1), sum(2), sum(3)];
  if (calls === 0) return undefined;
  const cost = withoutCost === calls ? 'not reported' : `${withoutCost > 0 ? 'at least ' : ''}$${costUsd.toFixed(2)}`;
  const counted = tokens > 0 ? ` and ${tokens.toLocaleString('en-US')} tokens` : '';
  return `Cost: ${cost}, for ${calls} agent ${calls === 1 ? 'call' : 'calls'}${counted}.`;
}
