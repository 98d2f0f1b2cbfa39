import type { GateResult } from '#core';
import type { LayerCheck, Session } from '#project';
import { runOnce, type RunOptions } from './run-once.js';

export interface LayerOptions extends RunOptions {
  /** Removes what the first run left, so that the second cannot pass thanks to it. */
  beforeRerun?: () => Promise<void>;
}

/** Runs a layer, and once more for the projects that failed. */
export async function runLayer(session: Session, check: LayerCheck, options: LayerOptions): Promise<GateResult[]> {
  const first = await runOnce(session, check, options);
  const failed = first.filter(({ status }) => status === 'failed').map(({ project }) => project);
  const again = new Map<string, GateResult>();
  // The task's own project runs alone, so that its output is not buried under that of projects which were red before.
  const own = session.project.name;
  for (const projects of [failed.filter((name) => name === own), failed.filter((name) => name !== own)]) {
    if (projects.length === 0) continue;
    await options.beforeRerun?.();
    for (const result of await runOnce(session, { ...check, projects }, options)) {
      again.set(result.project, { ...result, status: result.status === 'passed' ? 'flaky' : 'failed' });
    }
  }
  const results = first.map((result) => again.get(result.project) ?? result);
  session.emit({ type: 'gate-ran', results });
  return results;
}
