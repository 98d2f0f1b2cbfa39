import { gradeOf } from '#core';
import type { QaGate } from './qa-report.generated.js';
import { evidenceLine } from './review-lines.js';
import type { SavedReports } from './saved-reports.js';
import { taskName } from './status.js';

/** One target of one project, as Nx saw it end, with the reports that it wrote or that a cache hit restored. */
export interface TargetResult extends SavedReports {
  project: string;
  target: string;
  kind: 'verify' | 'sync' | 'build';
  outcome: Case['outcome'];
  cached: boolean;
  output: string;
  startedAt: number;
  durationMs: number;
}

export interface Case {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped';
  durationMs: number;
  /** A few words of the controller's own. */
  note?: string;
  /** Somebody else's text. */
  detail?: string;
}

/** The target itself comes first, with Nx's verdict, so a failure that wrote no report still shows. */
export function casesOf(result: TargetResult): Case[] {
  const { target, outcome, cached, output, durationMs } = result;
  const parts = outcome === 'skipped' ? [] : partsOf(result);
  const isExplained = result.kind === 'verify' && parts.some((part) => part.outcome === 'failed');
  const detail = outcome === 'failed' && !isExplained ? output : undefined;
  const ownMs = parts.length > 0 ? 0 : durationMs;
  return [{ name: target, outcome, durationMs: ownMs, note: cached ? 'cached' : undefined, detail }, ...parts];
}

function partsOf({ kind, outcome, qa, status }: TargetResult): Case[] {
  // A report that says otherwise than Nx is one of an earlier run.
  const current = qa?.target === kind && qa.passed === (outcome === 'passed') ? qa : undefined;
  if (current?.refused) return [];
  if (kind !== 'build') return (current?.verify ?? []).map(gateCase);
  const records = new Map(qa?.tasks.map((task) => [task.id, task]));
  const tasks = (status?.tasks ?? []).map((task): Case => {
    const { state, reason } = task;
    const { evidence, attempts } = records.get(task.id) ?? {};
    const common = { name: taskName(task), durationMs: 0 };
    if (state === 'done')
      return {
        ...common,
        outcome: 'passed',
        note: evidence && `Grade: ${gradeOf(evidence)}. ${evidenceLine(evidence).trim()}`,
      };
    if (state === 'open' || state === 'skipped') return { ...common, outcome: 'skipped', note: state };
    return { ...common, outcome: 'failed', note: state, detail: attempts?.at(-1)?.detail ?? reason };
  });
  const stories = (qa?.stories ?? []).map((story): Case => ({
    name: `Story ${taskName(story)}`,
    outcome: story.state === 'passed' || story.state === 'failed' ? story.state : 'skipped',
    durationMs: 0,
    detail: story.reason,
  }));
  return [...tasks, ...stories, ...(current?.end ?? []).map(gateCase)];
}

function gateCase({ project, layer, status, required, durationMs, output }: QaGate): Case {
  const common = { name: `${project}:${layer}`, durationMs };
  if (status === 'passed' || status === 'flaky')
    return { ...common, outcome: 'passed', note: status === 'flaky' ? 'flaky' : undefined };
  if (status === 'failed' && required) return { ...common, outcome: 'failed', detail: output };
  const note = status === 'failed' ? 'failed, but is not required' : 'was red before';
  return { ...common, outcome: 'skipped', note, detail: output };
}
