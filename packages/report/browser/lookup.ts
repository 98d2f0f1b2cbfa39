import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Diff, Image, Log, Page, PageTask, TimedAttempt } from '../src/page/data.js';
import type { Cost } from '../src/page/words.js';

/** The page, and its lists by key. */
export interface Lookup {
  page: Page;
  tasks: Map<string, PageTask>;
  diffs: Map<string | undefined, Diff>;
  logs: Map<string, Log>;
  images: Map<string, Image>;
  /** By task, over all runs. */
  timed: Map<string, TimedAttempt[]>;
}

export const LookupContext = createContext<Lookup | undefined>(undefined);

export function useLookup(): Lookup {
  return useContext(LookupContext) as Lookup;
}

export function lookupOf(page: Page): Lookup {
  return {
    page,
    tasks: new Map(page.tasks.map((task) => [task.id, task])),
    diffs: new Map(page.diffs.map((diff) => [diff.name, diff])),
    logs: new Map(page.logs.map((log) => [log.path, log])),
    images: new Map(page.images.flatMap((image) => image.paths.map((path) => [path, image]))),
    timed: byTask(page.runs.flatMap(({ attempts }) => attempts)),
  };
}

export function byTask(attempts: TimedAttempt[]): Map<string, TimedAttempt[]> {
  const found = new Map<string, TimedAttempt[]>();
  for (const one of attempts) if (!found.get(one.task)?.push(one)) found.set(one.task, [one]);
  return found;
}

export function sum<T>(items: T[], amountOf: (item: T) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

export function timeOf(attempts: TimedAttempt[]): number {
  return sum(attempts, ({ spans }) => sum(spans, ({ ms }) => ms));
}

export function costOf(attempts: TimedAttempt[]): Cost {
  const isKnown = attempts.some(({ usage }) => usage.costUsd !== null);
  return {
    calls: sum(attempts, ({ usage }) => usage.calls),
    costUsd: isKnown ? sum(attempts, ({ usage }) => usage.costUsd ?? 0) : null,
    callsWithoutCost: sum(attempts, ({ usage }) => usage.callsWithoutCost),
  };
}
