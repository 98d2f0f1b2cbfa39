import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '#config';
import type { TestResult } from '#core';
import type { Repository } from '#git';

/** By gate. Null where a gate ran, and no runner reported. */
export type TestsByGate = Record<string, TestResult[] | null>;

/** That a project's gates have passed on a commit. */
export interface GreenTip {
  commit: string;
  /** Stands for the settings and variables that they ran with. */
  key: string;
  byproducts: string[];
  gatesChangeSetup: boolean;
}

const mostFlaky = 1000;

/**
 * What the runs of a clone know of its tests. Whoever uses it holds the merge lock. All of it can be found out again, so a
 * file that cannot be read counts as empty.
 */
export class TestStore {
  readonly #folder: string;
  readonly #expected = new Map<string, TestsByGate>();

  constructor({ stateDirectory }: Pick<Repository, 'stateDirectory'>) {
    this.#folder = join(stateDirectory, 'tests');
  }

  /** Only the last landed commit has any. */
  testsAt(commit: string): TestsByGate {
    const stored = this.#read<{ commit: string; gates: TestsByGate }>('results.json');
    return (stored?.commit === commit && stored.gates) || {};
  }

  add(commit: string, gates: TestsByGate): void {
    this.#write('results.json', { commit, gates: { ...this.testsAt(commit), ...gates } });
  }

  /** Notes what the gates found for a commit that may land. */
  expect(commit: string, gates: TestsByGate): void {
    this.#expected.set(commit, gates);
  }

  /** Carries the results over a commit of the loop's own. What that commit affects, its gates have run. */
  advance(from: string, to: string): void {
    const gates = { ...this.testsAt(from), ...this.#expected.get(to) };
    this.#expected.clear();
    if (Object.keys(gates).length > 0) this.#write('results.json', { commit: to, gates });
  }

  greenTip(project: string): GreenTip | undefined {
    return new Map(this.#greenTips()).get(project);
  }

  setGreenTip(project: string, tip: GreenTip | undefined): void {
    const others = this.#greenTips().filter(([name]) => name !== project);
    this.#write('green.json', { projects: tip ? [...others, [project, tip]] : others });
  }

  #greenTips(): [string, GreenTip][] {
    return this.#read<{ projects: [string, GreenTip][] }>('green.json')?.projects ?? [];
  }

  /** The full names of the tests that have passed and failed on the same files. */
  flaky(): Set<string> {
    return new Set(this.#read<{ names: string[] }>('flaky.json')?.names);
  }

  addFlaky(names: string[]): void {
    if (names.length > 0)
      this.#write('flaky.json', { names: [...this.#flakyBut(names), ...new Set(names)].slice(-mostFlaky) });
  }

  dropFlaky(names: string[]): void {
    if (names.length > 0) this.#write('flaky.json', { names: this.#flakyBut(names) });
  }

  #flakyBut(names: string[]): string[] {
    const known = this.flaky();
    for (const name of names) known.delete(name);
    return [...known];
  }

  #read<T>(name: string): Partial<T> | undefined {
    try {
      const content = JSON.parse(readFileSync(join(this.#folder, name), 'utf8')) as Partial<T> & { version?: number };
      return content.version === 1 ? content : undefined;
    } catch {
      return undefined;
    }
  }

  #write(name: string, content: object): void {
    const bare = (key: string, value: unknown): unknown =>
      key === 'message' || (key === 'excuse' && value !== 'quarantined') ? undefined : value;
    writeWhole(join(this.#folder, name), JSON.stringify({ version: 1, ...content }, bare));
  }
}
