import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { decodeText, findProblems } from '#config';
import { noUsage } from '#loop';
import type { ReportFolder } from './folder.js';
import { byStart, groups, type RunHead, sumUp, usageOf } from './metrics-sums.js';
import type { Metrics, MetricsRun, Span } from './metrics.generated.js';

const fileName = 'metrics.json';
const ledgerName = '.metrics.jsonl';

interface Entry {
  version: 1;
  run: RunHead;
  span?: Span;
}

/** Adds a line to the ledger, which only grows, and which runs that overlap can share without a lock. */
export function record(folder: ReportFolder, run: RunHead, span?: Span): void {
  mkdirSync(folder.pathOf(''), { recursive: true });
  // The break comes first, so that a line which a kill has torn spoils no other.
  appendFileSync(folder.pathOf(ledgerName), `\n${folder.toJson({ version: 1, run, span } satisfies Entry)}`);
}

export function ledgerSize(folder: ReportFolder): number {
  return statSync(folder.pathOf(ledgerName), { throwIfNoEntry: false })?.size ?? 0;
}

/** Writes `metrics.json` from the ledger and from what it held already, so that either can make up for the other. */
export function publish(folder: ReportFolder, project: string, warn: (text: string) => void): void {
  // Another run may have written more meanwhile, and this write must not be the one that stays.
  for (let size = -1; size !== ledgerSize(folder);) {
    size = ledgerSize(folder);
    const byId = new Map(published(folder, warn).map((run) => [run.id, run]));
    for (const run of recorded(folder, byId)) byId.set(run.id, run);
    const runs = [...byId.values()].sort(byStart);
    const usage = usageOf(runs.flatMap(({ timeline }) => timeline));
    folder.write(fileName, { version: 1, project, usage, runs } satisfies Metrics);
  }
}

function published(folder: ReportFolder, warn: (text: string) => void): MetricsRun[] {
  const file = folder.pathOf(fileName);
  if (!existsSync(file)) return [];
  const metrics = parse(decodeText(readFileSync(file)).text);
  if (metrics && findProblems('metrics', metrics).length === 0) return (metrics as Metrics).runs;
  const aside = `metrics.${Date.now()}.old.json`;
  renameSync(file, folder.pathOf(aside));
  warn(`${folder.path}/${fileName} is damaged, or from a newer nx-ralph. It is kept as ${aside}, and made anew.`);
  return [];
}

function recorded(folder: ReportFolder, known: Map<string, MetricsRun>): MetricsRun[] {
  const file = folder.pathOf(ledgerName);
  const entries = (existsSync(file) ? readFileSync(file, 'utf8') : '')
    .split('\n')
    .map((line) => parse(line) as Partial<Entry> | undefined)
    .filter((entry): entry is Entry => entry?.version === 1 && typeof entry.run?.id === 'string');
  return groups(entries, ({ run }) => run.id).flatMap((own) => {
    const { run: head } = own.at(-1) ?? own[0];
    const before = known.get(head.id);
    if (before?.endedAt) return [];
    // The two differ when the ledger was deleted during the run.
    const spans = [...(before?.timeline ?? []), ...own.flatMap(({ span }) => span ?? [])];
    const run = sumUp(head, [...new Map(spans.map((span) => [JSON.stringify(span), span])).values()]);
    return findProblems('metrics', { version: 1, project: '', usage: noUsage, runs: [run] }).length === 0 ? run : [];
  });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
