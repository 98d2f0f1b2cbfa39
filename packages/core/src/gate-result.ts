import type { Rejection } from './journal.generated.js';
import type { TestResult } from './test-result.js';

export interface GateResult {
  project: string;
  layer: string;
  status: 'passed' | 'flaky' | 'failed' | 'red-before';
  required: boolean;
  cached: boolean;
  durationMs: number;
  /** Relative to the workspace root. */
  log: string;
  /** Of a failure: how the command ended, and the two ends of what it printed. */
  output?: string;
  /** Undefined where no runner reported any, so that the exit code is all that is known. */
  tests?: TestResult[];
}

export function gateName({ project, layer }: Pick<GateResult, 'project' | 'layer'>): string {
  return `${project}:${layer}`;
}

export function gateRejection(failures: GateResult[]): Rejection {
  const summary = `${failures.map(gateName).join(', ')} failed.`;
  return { kind: 'gate', summary, detail: [summary, ...new Set(failures.map(({ output }) => output))].join('\n\n') };
}
