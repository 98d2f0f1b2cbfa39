import { titleKey } from '#core';
import type { Finding, OfferedTest } from './verdict.generated.js';

type Fields = Record<string, unknown>;

// In the order of the method's seven steps.
const steps: [Finding['step'], RegExp][] = [
  ['tests', /\btest/i],
  ['checks', /check|lint|type|build/i],
  ['live-qa', /live|qa/i],
  ['quality', /quality/i],
  ['security', /secur/i],
  ['design', /design/i],
  ['spec', /spec/i],
];
const mayObject = /issue|problem|block|finding|concern|change|objection|violation|error|fail|unmet|reject/i;

/**
 * Puts a verdict whose meaning is plain into the schema's form, since to refuse it costs a whole review. It never
 * supplies a `met`, an `approved` or a `blocking`, and leaves a key that may hold an objection for the schema to refuse.
 */
export function tidyVerdict(answer: unknown, asked: string[]): unknown {
  if (!isFields(answer)) return answer;
  const { verdict, summary, tried, criteria, contested, findings, ...others } = answer;
  return withoutNulls({
    ...Object.fromEntries(Object.entries(others).filter(([key, value]) => mayObject.test(key) && holdsAny(value))),
    verdict: verdictWord(verdict),
    summary: text(summary),
    tried: text(tried),
    criteria: each(criteria, (entry) => ({
      number: criterionNumber(entry, asked),
      met: entry.met,
      evidence: text(entry.evidence ?? entry.reason),
      tests: testNames(entry.tests),
    })),
    contested: each(contested, ({ path, file, approved, reason }) => {
      const name = path ?? file;
      return { path: typeof name === 'string' ? name.replace(/^`?(\.\/)?|`$/g, '') : name, approved, reason };
    }),
    findings: each(findings, (entry) => ({
      step: stepOf(entry.step ?? entry.category),
      blocking: entry.blocking,
      file: text(entry.file ?? entry.path),
      line: firstNumber(entry.line),
      problem: text([entry.title, entry.problem ?? entry.description ?? entry.message, entry.fix ?? entry.suggestion]),
      behaviour: [entry.behaviour, entry.behavior].includes(true) || Boolean(entry.test) || undefined,
      test: offeredTest(entry.test),
    })),
  });
}

function testNames(tests: unknown): string[] | undefined {
  const names = [tests]
    .flat()
    .map((test) =>
      isFields(test) ? [test.file, test.name].filter((part) => typeof part === 'string').join(' > ') : test,
    )
    .filter((name): name is string => typeof name === 'string' && name.trim() !== '');
  return names.length > 0 ? names : undefined;
}

/** A finding blocks without its test too, so one that lacks a part is left out. */
function offeredTest(test: unknown): OfferedTest | undefined {
  if (!isFields(test)) return undefined;
  const [path, content, control] = [test.path ?? test.file, text(test.content ?? test.code), text(test.control)];
  if (typeof path !== 'string' || typeof content !== 'string') return undefined;
  const given = typeof control === 'string' && control.trim() !== '';
  return { path: path.replace(/^\.\//, ''), content: `${content.trimEnd()}\n`, ...(given && { control }) };
}

function verdictWord(word: unknown): unknown {
  if (typeof word !== 'string') return word;
  if (/^approved?$/i.test(word)) return 'approve';
  return /^(request(ed)?.changes|changes.requested|reject(ed)?)$/i.test(word) ? 'request-changes' : word;
}

function criterionNumber({ number, id, criterion, text }: Fields, asked: string[]): unknown {
  const names = [number, id, criterion, text];
  const byText = names
    .map((name) => asked.findIndex((words) => typeof name === 'string' && titleKey(words) === titleKey(name)) + 1)
    .find(Boolean);
  const byNumber = names.find((name) => typeof name === 'number' || (typeof name === 'string' && /^\d+$/.test(name)));
  return firstNumber(byNumber) ?? byText ?? number;
}

/** The step only labels a finding, so one that is none of the seven counts as code quality. */
function stepOf(step: unknown): Finding['step'] {
  const named = steps.find(([, words]) => typeof step === 'string' && words.test(step));
  return (named ?? steps[(firstNumber(step) ?? 0) - 1])?.[0] ?? 'quality';
}

function firstNumber(value: unknown): number | undefined {
  const digits = typeof value === 'number' || typeof value === 'string' ? /\d+/.exec(String(value)) : null;
  return digits ? Number(digits[0]) : undefined;
}

/** A list of sentences as one text. */
function text(value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  const parts = value.filter((part) => part !== undefined && part !== null);
  return parts.every((part) => typeof part === 'string') ? parts.join('\n') : value;
}

function each(list: unknown, tidy: (entry: Fields) => Fields): unknown {
  return Array.isArray(list)
    ? list.map((entry: unknown) => (isFields(entry) ? withoutNulls(tidy(entry)) : entry))
    : list;
}

function holdsAny(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
