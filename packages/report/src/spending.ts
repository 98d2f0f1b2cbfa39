import type { MetricsRun } from './metrics.generated.js';
import { costWords, counted, grouped } from './page/words.js';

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
  const cost = withoutCost === calls ? 'not reported' : costWords({ calls, costUsd, callsWithoutCost: withoutCost });
  return `Cost: ${cost}, for ${counted(calls, 'agent call')}${tokens > 0 ? ` and ${grouped(tokens)} tokens` : ''}.`;
}
