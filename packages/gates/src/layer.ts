import { failingTests, type GateResult, hasPassed, testName, type TestResult } from '#core';
import type { LayerCheck, Session } from '#project';
import { afterPartialRerun, afterRerun, type LayerRun, withQuarantine } from './layer-verdict.js';
import { runOnce, type RunOptions } from './run-once.js';

export interface LayerOptions extends RunOptions {
  /** Removes what the first run left, so that the second cannot pass thanks to it. */
  beforeRerun?: () => Promise<void>;
  /** The full names of the tests that are known to fail now and then. */
  knownFlaky?: () => ReadonlySet<string>;
}

// A test that fails half of the time then fails every run once in 256 times.
const mostRunsWhenFlaky = 8;

/** Runs a layer, and once more for the projects that failed. Tests that are known as flaky get further runs of their files. */
export async function runLayer(session: Session, check: LayerCheck, options: LayerOptions): Promise<GateResult[]> {
  const run = async (projects: string[], only = options.only): Promise<LayerRun[]> => {
    let hasExited = false;
    const onEnd: RunOptions['onEnd'] = ({ ending }) => (hasExited = ending === 'exited');
    const results = await runOnce(session, { ...check, projects }, { ...options, only, onEnd });
    const testsDecide = hasExited && !check.expected?.length;
    return results.map((result) => withQuarantine({ result, testsDecide }, session.project.settings.quarantine));
  };
  const runs = new Map((await run(check.projects)).map((one) => [one.result.project, one]));
  const runAgain = async (projects: string[], merge: typeof afterRerun, only?: string[]): Promise<void> => {
    if (projects.length === 0) return;
    await options.beforeRerun?.();
    for (const next of await run(projects, only))
      runs.set(next.result.project, merge(runs.get(next.result.project) ?? next, next));
  };
  const failed = [...runs].flatMap(([project, { result }]) => (hasPassed(result) ? [] : project));
  // The task's own project runs alone, so that its output is not buried under that of projects which were red before.
  const own = session.project.name;
  await runAgain(
    failed.filter((name) => name === own),
    afterRerun,
  );
  await runAgain(
    failed.filter((name) => name !== own),
    afterRerun,
  );
  for (let count = 2; count < mostRunsWhenFlaky; count++) {
    const flaky = [...runs.values()].flatMap((one) => (failsOnlyFlakyTests(one, options) ? one.result : []));
    await runAgain(
      flaky.map(({ project }) => project),
      afterPartialRerun,
      filesOf(flaky.flatMap(failingTests)),
    );
  }
  const results = [...runs.values()].map(({ result }) => result);
  session.emit({ type: 'gate-ran', results });
  return results;
}

function failsOnlyFlakyTests({ result, testsDecide }: LayerRun, { knownFlaky }: LayerOptions): boolean {
  const names = testsDecide && !hasPassed(result) ? failingTests(result).map(testName) : [];
  const known = names.length > 0 ? knownFlaky?.() : undefined;
  return known !== undefined && names.every((name) => known.has(name));
}

/** Undefined where a runner has not named them all. */
export function filesOf(tests: TestResult[]): string[] | undefined {
  return tests.every(({ file }) => file) ? [...new Set(tests.map(({ file }) => file))] : undefined;
}
