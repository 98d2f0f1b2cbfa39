import type { GateResult } from '../events.js';
import { type Job, ownJob } from '../run.js';
import { render } from './template.js';

/** The tip is part of its text, so a repair that failed starts anew once someone has committed. */
export function repairJob(failures: { result: GateResult; command: string }[], since: string, tip: string): Job {
  const layers = [...new Set(failures.map(({ result }) => result.layer))].join(', ');
  return ownJob({
    id: 'repair',
    title: `Repair ${layers}`,
    description: render('repair', { layers, range: `${since.slice(0, 12)}..${tip.slice(0, 12)}` }),
    criteria: failures.map(({ command }) => `\`${command}\` passes.`),
    repairsSince: since,
  });
}
