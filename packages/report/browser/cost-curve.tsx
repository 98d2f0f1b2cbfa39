import type { Run } from '../src/page/data.js';
import { costWords, duration } from '../src/page/words.js';
import type { View } from './parts.js';

/** The cost so far at each moment of the whole run. An attempt's cost counts from its last agent's end. */
export function CostCurve({ attempts, durationMs, usage }: Run): View {
  const steps = attempts
    .flatMap(({ spans, usage: { costUsd } }) => {
      const call = spans.findLast(({ activity }) => activity === 'agent' || activity === 'review');
      return call && costUsd ? { at: call.at + call.ms, costUsd } : [];
    })
    .sort((a, b) => a.at - b.at);
  const total = usage.costUsd;
  if (!total || !durationMs) return null;
  const line = `M0 100${steps.map(({ at, costUsd }) => `H${(100 * at) / durationMs}v${(-100 * costUsd) / total}`).join('')}H100`;
  return (
    <div class="card curve" role="group" aria-label="Cost over time">
      <h3>Cost over time</h3>
      <p class="faint small number">{costWords(usage)}</p>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
        <path class="area" d={`${line}V100z`} />
        <path d={line} />
      </svg>
      <div class="axis faint small">
        <span>Start</span>
        <span>{duration(durationMs / 2)}</span>
        <span>{duration(durationMs)}</span>
      </div>
    </div>
  );
}
