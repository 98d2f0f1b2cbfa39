import type { Rejection } from './journal.generated.js';
import { failingTests, testName, type TestResult } from './test-result.js';
import { few, listed } from './text.js';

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
  const tests = failures.flatMap(failingTests);
  const names = [...new Set(tests.map(testName))];
  const summary = `${failures.map(gateName).join(', ')} failed${names.length > 0 ? `: ${few(names)}` : ''}.`;
  // Below its own first line, each gate that a failed build has blocked has that build's output.
  const outputs = failures.map(({ output = '' }) => output);
  const printed = outputs.map((output) => output.slice(output.indexOf('\n') + 1));
  const distinct = outputs.filter((_, index) => printed.indexOf(printed[index] ?? '') === index);
  const parts = [summary, describeFailures(tests), ...distinct];
  return { kind: 'gate', summary, detail: parts.filter(Boolean).join('\n\n') };
}

/** A list of failed tests, each with the start of its message. */
export function describeFailures(tests: TestResult[]): string {
  const describe = ({ message = '', ...test }: TestResult): string =>
    [
      few([testName(test)]),
      ...message
        .slice(0, 300)
        .toWellFormed()
        .split('\n')
        .filter((line) => line.trim()),
    ]
      .slice(0, 5)
      .join('\n  ');
  return listed([...new Set(tests.map(describe))].sort(), 10);
}
