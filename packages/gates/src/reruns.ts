import { failingTests, gateName, type GateResult, hasPassed, testName, type TestResult } from '#core';
import type { LayerCheck, Session } from '#project';
import { kindOfCheck, staticTargets } from './kinds.js';
import { afterPartialRerun, afterRerun, type LayerRun, withQuarantine } from './layer-verdict.js';
import type { GateRun, RunOptions } from './run-once.js';
import { runTogether } from './together.js';

export interface RerunOptions extends RunOptions {
  /** Removes what the first run left, so that the second cannot pass thanks to it. */
  beforeRerun?: () => Promise<void>;
  /** The full names of the tests that are known to fail now and then. */
  knownFlaky?: () => ReadonlySet<string>;
}

// A test that fails half of the time then fails every run once in 256 times.
const mostRunsWhenFlaky = 8;

/** The further runs of one layer, by project. */
export class Reruns {
  readonly #runs = new Map<string, LayerRun>();

  constructor(
    private readonly session: Session,
    private readonly subject: { check: LayerCheck; batch: LayerCheck[]; first: GateRun[] },
    private readonly options: RerunOptions,
  ) {}

  none(own: GateRun[]): GateResult[] {
    return own.map((run) => this.#judged(run).result);
  }

  async settle(own: GateRun[]): Promise<GateResult[]> {
    for (const run of own) this.#runs.set(run.result.project, this.#judged(run));
    const blocked = new Set(own.flatMap(({ result, doubt }) => (doubt === 'blocked' ? result.project : [])));
    // It may have waited for a build that it does not need.
    if (this.subject.batch.length > 1)
      for (const run of await this.#run([...blocked])) this.#runs.set(run.result.project, run);

    const failed = [...this.#runs.values()].filter(({ result }) => !hasPassed(result) && !blocked.has(result.project));
    const sure = await this.#failingAgain(failed);
    await this.#runAfresh(
      failed.filter((run) => !sure.includes(run)),
      afterRerun,
    );
    for (let count = 2; count < mostRunsWhenFlaky; count++) {
      const flaky = [...this.#runs.values()].filter((run) => this.#failsOnlyFlakyTests(run));
      await this.#runAfresh(flaky, afterPartialRerun, filesOf(flaky.flatMap(({ result }) => failingTests(result))));
    }
    return [...this.#runs.values()].map(({ result }) => result);
  }

  /** Runs the failed files alone. A pass there proves nothing, since a test may fail only after another. */
  async #failingAgain(failed: LayerRun[]): Promise<LayerRun[]> {
    const some = failed.filter(({ result, testsDecide }) => {
      const files = (testsDecide && !this.subject.check.layer.results && filesOf(failingTests(result))) || [];
      return files.length > 0 && result.tests?.some(({ file }) => !files.includes(file));
    });
    const only = filesOf(some.flatMap(({ result }) => failingTests(result)));
    const { layer, graph } = this.subject.check;
    // Any other dependency may be a server, or may run the tests.
    const skipsDependencies = projectsOf(some).every((name) =>
      graph?.get(name)?.targets[layer.target ?? '']?.dependsOn.every((one) => staticTargets.includes(one)),
    );
    const again = await this.#run(projectsOf(some), { only, skipsDependencies });
    const names = new Set(again.flatMap(({ result }) => failingTests(result)).map(testName));
    return some.filter(({ result }) => failingTests(result).every((test) => names.has(testName(test))));
  }

  async #runAfresh(runs: LayerRun[], merge: typeof afterRerun, only = this.options.only): Promise<void> {
    if (runs.length === 0) return;
    const { beforeRerun } = this.options;
    await beforeRerun?.();
    // That has also removed what the batch's other layers had made, for this layer and for later ones.
    const makers = beforeRerun ? this.#makers() : [];
    if (makers.length > 0) await runTogether(this.session, makers, { ...this.options, only: undefined });
    for (const next of await this.#run(projectsOf(runs), { only }))
      this.#runs.set(next.result.project, merge(this.#runs.get(next.result.project) ?? next, next));
  }

  #makers(): LayerCheck[] {
    const { check, batch, first } = this.subject;
    const passed = new Set(first.flatMap(({ result }) => (hasPassed(result) ? gateName(result) : [])));
    return batch
      .filter((other) => other !== check && ['build', 'unknown'].includes(kindOfCheck(other)))
      .map((other) => ({
        ...other,
        projects: other.projects.filter((project) => passed.has(gateName({ project, layer: other.layer.name }))),
      }))
      .filter(({ projects }) => projects.length > 0);
  }

  async #run(projects: string[], more: Partial<RunOptions> = {}): Promise<LayerRun[]> {
    if (projects.length === 0) return [];
    const runs = await runTogether(this.session, [{ ...this.subject.check, projects }], { ...this.options, ...more });
    return runs.map((run) => this.#judged(run));
  }

  #judged({ result, finished }: GateRun): LayerRun {
    const testsDecide = finished.ending === 'exited' && !this.subject.check.expected?.length;
    return withQuarantine({ result, testsDecide }, this.session.project.settings.quarantine);
  }

  #failsOnlyFlakyTests({ result, testsDecide }: LayerRun): boolean {
    const names = testsDecide && !hasPassed(result) ? failingTests(result).map(testName) : [];
    const known = names.length > 0 ? this.options.knownFlaky?.() : undefined;
    return known !== undefined && names.every((name) => known.has(name));
  }
}

const projectsOf = (runs: LayerRun[]): string[] => runs.map(({ result }) => result.project);

/** Undefined where a runner has not named them all. */
export function filesOf(tests: TestResult[]): string[] | undefined {
  return tests.every(({ file }) => file) ? [...new Set(tests.map(({ file }) => file))] : undefined;
}
