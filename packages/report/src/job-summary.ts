import { type Case, casesOf, type TargetResult } from './ci-cases.js';
import { block, firstOf, span, within } from './markdown.js';
import { spendingLine, spendingOf } from './spending.js';

// GitHub drops a step's whole summary above 1 MiB, and one step may show those of three targets.
const longestSummary = 300_000;

const marks = { passed: '✅', failed: '❌', skipped: '➖' };
const order = ['failed', 'skipped', 'passed'];

/** Markdown for the results of one target, the failures first. */
export function jobSummary(results: TargetResult[]): string {
  const count = (wanted: Case['outcome']): number => results.filter(({ outcome }) => outcome === wanted).length;
  const skipped = count('skipped') > 0 ? `, ${count('skipped')} did not run` : '';
  const heading = `## ${span(results[0]?.target ?? '')}: ${count('passed')} passed, ${count('failed')} failed${skipped}`;
  const runs = results.flatMap(({ metrics, startedAt }) =>
    (metrics?.runs ?? []).filter((run) => Date.parse(run.startedAt) >= startedAt),
  );
  const spending = spendingLine(runs.map(spendingOf));
  const projects = failuresFirst(results).map((result) => {
    const [own, ...parts] = casesOf(result);
    return { head: own ? entry({ ...own, name: result.project }) : '', parts: failuresFirst(parts).map(entry) };
  });
  return within(longestSummary, (most) => {
    const entries = projects.map(({ head, parts }) =>
      [head, ...firstOf(parts, most).map((part) => part.replace(/^/gm, '  '))].join('\n'),
    );
    return `${[heading, ...(spending ? [spending] : []), firstOf(entries, most).join('\n')].join('\n\n')}\n\n`;
  });
}

function entry({ name, outcome, note, detail }: Case): string {
  return [`- ${marks[outcome]} ${span(name)}${note ? ` ${note}` : ''}`, ...(detail ? [block(detail, 3000)] : [])].join(
    '\n',
  );
}

function failuresFirst<T extends Pick<Case, 'outcome'>>(entries: T[]): T[] {
  return entries.toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome));
}
