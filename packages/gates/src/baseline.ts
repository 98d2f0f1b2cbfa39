import { gateName, type GateResult, type Graph, type TestResult } from '#core';
import type { LayerCheck } from '#project';
import type { TestStore } from '#state';
import type { GraphFile } from '#workspace';
import type { Outputs } from '#worktrees';

/** How Nx sees one commit. */
export interface Survey {
  graph: Graph;
  /** Tracked files that Nx's hashes leave out. */
  hidden: string[];
  graphFile?: GraphFile;
}

function withoutAge(test: TestResult): TestResult {
  return test.excuse === 'red-before' ? { ...test, excuse: undefined } : test;
}

/** What is known about the branch's tip: the state that an attempt is compared with. */
export class Baseline {
  tip: string | undefined;
  survey: Survey = { graph: new Map(), hidden: [] };
  readonly results = new Map<string, GateResult>();
  /** Files that passing gates write and git does not ignore. An agent that runs the gates has not done work by that. */
  readonly byproducts = new Set<string>();
  /** The gates that have failed, and then passed on the same files. */
  readonly flaky = new Set<string>();
  /** The full names of the tests that have done so in this run. */
  readonly flakyTests = new Set<string>();
  /** Those of the tests that an attempt has failed, and that then passed on the tip again and again. */
  readonly steady = new Set<string>();
  /** Whether the gates change installed or generated files without any agent's work, as `prisma generate` does. */
  gatesChangeSetup = false;
  /** Whether only an earlier run has seen the project's gates pass. */
  isRecalled = false;
  /** Whether layers that ran together have given no verdict, so that they now run one by one. */
  runsApart = false;
  /** What the last candidate's gates have shown in the way that the final proof asks for. */
  shown: { commit: string; checks: LayerCheck[]; gates: GateResult[]; outputs: Outputs } | undefined;

  #expected: { commit: string; results: GateResult[]; survey: Survey } | undefined;

  constructor(readonly store: TestStore) {}

  /** Notes what the gates found for a commit that is about to land. */
  expect(commit: string, results: GateResult[], survey: Survey): void {
    this.#expected = { commit, results, survey };
  }

  /** An earlier run may have checked the work that lands next, and what its gates found is then not known. */
  beforeLanding(commit: string): void {
    if (this.#expected?.commit !== commit) this.tip = undefined;
  }

  /** Carries the knowledge over a commit of the run's own. */
  advance(from: string, to: string): void {
    if (this.tip !== from) return;
    this.store.advance(from, to);
    this.tip = to;
    if (this.#expected?.commit !== to) return;
    this.isRecalled = false;
    this.survey = this.#expected.survey;
    for (const result of this.#expected.results) this.note(result);
  }

  /** Keeps a result of the tip, for which no failure is older than the tip itself. */
  note(result: GateResult): void {
    this.results.set(gateName(result), { ...result, tests: result.tests?.map(withoutAge) });
  }

  /** What keeps every task of a project from landing. */
  blockers(project: string): GateResult[] {
    return this.red().filter((result) => result.required && result.project === project);
  }

  red(): GateResult[] {
    return [...this.results.values()].filter(({ status }) => status === 'failed' || status === 'red-before');
  }
}
