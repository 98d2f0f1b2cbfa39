import { join } from 'node:path';
import { RalphError } from '#config';
import type { Rejection } from '../journal.generated.js';
import type { Run } from '../run.js';
import { listed } from '../text.js';
import { blame } from './blame.js';
import { describe, type Finding, hasFailed, headline, type QaEvidence, type RuleResult } from './evidence.js';
import { inspect, type Sight, type Subject } from './inspect.js';
import { findingsOnTip } from './tip.js';

/** What a reviewer is told. Paths are absolute. */
export interface LiveQa {
  /** Undefined when no app runs: there is no `qa.serve`, or it did not come up before the change either. */
  url?: string;
  port?: number;
  serverLog?: string;
  screenshots: { name: string; file: string; width: number; height: number }[];
  /** What fails now and failed before the change, in a sentence each. The task may have been meant to mend it. */
  redBefore: string[];
}

export type QaOutcome<T> = { result: T; evidence?: QaEvidence } | { rejection: Rejection; evidence: QaEvidence };

/** Serves a commit from the gate worktree and applies the rules. If they hold, `work` runs while the app is up. */
export async function withLiveQa<T>(
  run: Run,
  subject: Subject,
  work: (qa: LiveQa | undefined) => Promise<T>,
): Promise<QaOutcome<T>> {
  const { qa } = run.project.settings;
  if (!qa) return { result: await work(undefined) };
  let before = run.baseline.qa.findings.get(subject.tip);
  for (;;) {
    const { sight, outcome, serverOutput } = await inspect(run, qa, subject, async (seen) => {
      const evidence = evidenceOf(seen, before);
      if (evidence.status === 'failed') return undefined;
      report(run, evidence);
      return { result: await work(briefing(run, seen, evidence)), evidence };
    });
    if (outcome) return outcome;
    const wasKnown = before !== undefined;
    before ??= await findingsOnTip(run, qa, subject.tip);
    checkBrowser(sight.findings, before);
    const evidence = evidenceOf(sight, before);
    if (wasKnown || evidence.status === 'failed') return { rejection: rejectionOf(evidence, serverOutput), evidence };
    // The one worktree was needed for the tip, so the app is started once more for `work`.
  }
}

function evidenceOf(sight: Sight, before: Finding[] | undefined): QaEvidence {
  const { url, serverLog, screenshots, consoleErrors, findings } = sight;
  const rules = blame(findings, before ?? []);
  const has = (status: RuleResult['status']): boolean => rules.some((rule) => rule.status === status);
  const status = (['failed', 'red-before', 'passed'] as const).find(has) ?? 'skipped';
  return { status, url, serverLog, rules, screenshots, consoleErrors };
}

/** Only where the browser worked before the change can a coder have broken it. */
function checkBrowser(findings: Finding[], before: Finding[]): void {
  const failure = findings.find((found) => found.rule === 'browser' && hasFailed(found));
  if (failure && !before.some((found) => found.rule === 'browser' && !hasFailed(found)))
    throw new RalphError(`${failure.subject} ${failure.detail}`);
}

function briefing({ workspace }: Run, { port }: Sight, { url, serverLog, screenshots, rules }: QaEvidence): LiveQa {
  return {
    url,
    port,
    serverLog: serverLog && join(workspace.root, serverLog),
    screenshots: screenshots.flatMap(({ name, file, width, height }) =>
      width && height ? { name, file: join(workspace.root, file), width, height } : [],
    ),
    redBefore: rules.filter(({ status }) => status === 'red-before').map(describe),
  };
}

function report({ emit }: Run, { status, rules, screenshots }: QaEvidence): void {
  const excused = rules.filter((rule) => rule.status === 'red-before').map(headline);
  const count = `${screenshots.length} screenshot${screenshots.length === 1 ? '' : 's'}`;
  const text =
    status === 'red-before'
      ? `still fails as it did before this change, which is not blamed:\n${listed(excused, 5).replace(/^/gm, '    ')}`
      : status === 'skipped'
        ? 'had nothing to look at'
        : `passed, with ${count}`;
  emit({ type: 'notice', text: `  Live QA ${text}` });
}

function rejectionOf({ rules, url }: QaEvidence, serverOutput: string | undefined): Rejection {
  const failures = rules.filter(hasFailed);
  const summary = `Live QA failed for ${[...new Set(failures.map(({ subject }) => subject))].join(', ')}.`;
  // The output of an app that never came up is in its own failure.
  const printed =
    url && serverOutput ? [`The app printed this, until the controller stopped it:\n${serverOutput}`] : [];
  return { kind: 'qa', summary, detail: [summary, ...failures.map(describe), ...printed].join('\n\n') };
}
