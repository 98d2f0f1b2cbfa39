import type { Form } from '#calls';
import { standaloneSchema } from '#config';
import { describeFinding, printable, type Review, type TestResult } from '#core';
import { excerpt, type Mask } from '#process';
import { confirmCitation } from './citations.js';
import type { Reproduction } from './reproduce.js';
import type { Subject } from './subject.js';
import { tidyVerdict } from './tidy.js';
import type { Finding, OfferedTest, ReviewVerdict } from './verdict.generated.js';

export type Asked = Pick<Subject, 'criteria' | 'contest'> & {
  isLive: boolean;
  /** What the gates have reported. */
  tests: TestResult[];
  changedPaths: string[];
};

type Ruling = Pick<Review, 'outcome' | 'summary' | 'criteria' | 'contested' | 'findings' | 'tried'>;

const mostFindings = 50;
const mostTestsOfCriterion = 20;

export function verdictForm(asked: Asked): Form<ReviewVerdict> {
  return {
    schema: standaloneSchema('verdict'),
    tidy: (answer) => tidyVerdict(answer, asked.criteria),
    check: (verdict) => gapsIn(verdict, asked),
  };
}

/** The tests of the blocking findings. That of a remark would hold up work that may land. */
export function offersIn({ findings = [] }: ReviewVerdict): OfferedTest[] {
  return findings
    .filter(({ blocking }) => blocking)
    .slice(0, mostFindings)
    .flatMap(({ test }) => test ?? []);
}

/** The word "approve" counts only where nothing else in the answer speaks against it. */
export function toRuling(
  verdict: ReviewVerdict,
  asked: Asked,
  mask: Mask,
  reproductions: Map<OfferedTest, Reproduction>,
): Ruling {
  const clean = (text: string): string => excerpt(printable(mask(text)).trim(), 2000);
  const paths = contestedPaths(asked);
  return {
    outcome: approves(verdict, asked) ? 'approved' : 'changes',
    summary: clean(verdict.summary ?? ''),
    criteria: verdict.criteria
      .toSorted((a, b) => a.number - b.number)
      .map(({ number, met, evidence, tests }) => ({
        criterion: asked.criteria[number - 1] ?? '',
        met,
        evidence: clean(evidence),
        tests: met ? confirmedAmong(tests, asked)?.map(mask) : undefined,
      })),
    contested: (verdict.contested ?? [])
      .filter(({ path }) => paths.includes(path))
      .map((entry) => ({ ...entry, reason: clean(entry.reason) })),
    findings: (verdict.findings ?? [])
      .toSorted((a, b) => Number(b.blocking) - Number(a.blocking))
      .slice(0, mostFindings)
      .map((finding) => toFinding(finding, finding.test && reproductions.get(finding.test), clean)),
    tried: verdict.tried && clean(verdict.tried),
  };
}

function toFinding(
  { step, blocking, problem, file, line, behaviour, test }: Finding,
  reproduction: Reproduction | undefined,
  clean: (text: string) => string,
): Review['findings'][number] {
  const why = reproduction && reproduction.kind !== 'reproduced' ? `\nThe reviewer's test ${reproduction.why}.` : '';
  return {
    step,
    blocking,
    problem: clean(problem) + why,
    file: file ? clean(file) : undefined,
    line: line ?? undefined,
    test: reproduction && reproduction.kind !== 'refused' ? test?.path : undefined,
    reproduced: blocking && behaviour ? reproduction?.kind === 'reproduced' : undefined,
  };
}

function confirmedAmong(cited: string[] = [], { tests, changedPaths }: Asked): string[] | undefined {
  const citations = cited.map((name) => confirmCitation(name, tests, changedPaths));
  const names = new Set(citations.flatMap((citation) => (citation.kind === 'confirmed' ? citation.names : [])));
  return names.size > 0 ? [...names].slice(0, mostTestsOfCriterion) : undefined;
}

/** What keeps a review from approving, one sentence each. */
export function objections({ criteria, contested, findings }: Review): string[] {
  return [
    ...criteria.filter(({ met }) => !met).map(({ criterion, evidence }) => `Not met: ${criterion}\n${evidence}`),
    ...contested.filter(({ approved }) => !approved).map(({ path, reason }) => `Undo the change to ${path}: ${reason}`),
    ...findings.filter(({ blocking }) => blocking).map(describeFinding),
  ];
}

export function contestedPaths({ contest }: Pick<Asked, 'contest'>): string[] {
  return [...new Set(contest?.weakenings.map(({ path }) => path))];
}

function gapsIn(verdict: ReviewVerdict, asked: Asked): string[] {
  const numbers = verdict.criteria.map(({ number }) => number);
  const ruledOn = (verdict.contested ?? []).map(({ path }) => path);
  const saysApprove = verdict.verdict === 'approve';
  return [
    ...asked.criteria.flatMap((criterion, index) => {
      const count = numbers.filter((number) => number === index + 1).length;
      return count === 1
        ? []
        : `criteria has ${count === 0 ? 'no entry' : 'more than one entry'} for number ${index + 1}: ${excerpt(criterion, 200)}`;
    }),
    ...numbers
      .filter((number) => number > asked.criteria.length)
      .map((number) => `criteria has an entry for number ${number}, but the last is ${asked.criteria.length}.`),
    ...contestedPaths(asked)
      .filter((path) => !ruledOn.includes(path))
      .map((path) => `contested has no entry with the path ${JSON.stringify(path)}.`),
    ...(saysApprove && asked.isLive && !verdict.tried?.trim()
      ? ['tried must say what you did with the running app.']
      : []),
    ...(saysApprove || hasObjection(verdict, asked)
      ? []
      : [
          'verdict requests changes, but no criterion is unmet and no finding is blocking, so a coder would not know which.',
        ]),
    // Work that goes back anyway is not worth another reviewer.
    ...(approves(verdict, asked) ? falseCitations(verdict, asked) : []),
  ];
}

/** Where no gate reports single tests, no other name would do better. */
function falseCitations({ criteria }: ReviewVerdict, { tests, changedPaths }: Asked): string[] {
  if (tests.length === 0) return [];
  return criteria.flatMap(({ number, tests: cited = [] }) =>
    cited.flatMap((name) => {
      const citation = confirmCitation(name, tests, changedPaths);
      if (citation.kind === 'confirmed') return [];
      const fact =
        citation.kind === 'unknown' ? 'no gate has reported such a test' : `${citation.name} has not run and passed`;
      return `criterion ${number} cites ${JSON.stringify(excerpt(name, 300))}, but ${fact}. It is no evidence, so judge the criterion without it.`;
    }),
  );
}

function approves(verdict: ReviewVerdict, asked: Asked): boolean {
  return verdict.verdict === 'approve' && !hasObjection(verdict, asked);
}

function hasObjection({ criteria, contested = [], findings = [] }: ReviewVerdict, asked: Asked): boolean {
  const paths = contestedPaths(asked);
  return (
    criteria.some(({ met }) => !met) ||
    contested.some(({ path, approved }) => !approved && paths.includes(path)) ||
    findings.some(({ blocking }) => blocking)
  );
}
