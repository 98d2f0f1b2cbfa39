import { describe, expect, test } from 'vitest';
import { readAnswer } from '#calls';
import { toRuling, verdictForm } from './verdict.js';

const asked = { criteria: ['One', 'Two'], isLive: false, tests: [], changedPaths: [] };
const met = (number, more = {}) => ({ number, met: true, evidence: 'Seen.', ...more });
const approval = { verdict: 'approve', criteria: [met(2), met(1)] };
const remark = { step: 'quality', blocking: false, problem: 'Long name.', file: null, line: null };

async function outcomeOf(answer, question = asked) {
  const read = await readAnswer(typeof answer === 'string' ? answer : JSON.stringify(answer), verdictForm(question));
  return 'answer' in read
    ? toRuling(read.answer, question, (text) => text, new Map()).outcome
    : read.problems.join('\n');
}

test.each([
  ['all criteria met, in any order', approval, 'approved'],
  ['a remark', { ...approval, findings: [remark] }, 'approved'],
  [
    'a ruling on a file that is not contested',
    { ...approval, contested: [{ path: 'a', approved: false, reason: 'No.' }] },
    'approved',
  ],
  ['"approve" with an unmet criterion', { ...approval, criteria: [met(1), met(2, { met: false })] }, 'changes'],
  ['"approve" with a blocking finding', { ...approval, findings: [{ ...remark, blocking: true }] }, 'changes'],
  [
    'keys of its own',
    { ...approval, steps: { tests: 'fine' }, issues: [], criteria: [met(1, { criterion: 'One' }), met('2')] },
    'approved',
  ],
  ['nulls', { ...approval, summary: null, tried: null, contested: null, findings: null }, 'approved'],
  [
    'criteria by their text',
    { verdict: 'APPROVED', criteria: ['Two.', '`One`'].map((criterion) => met(undefined, { criterion })) },
    'approved',
  ],
  [
    'a criterion in other words',
    { ...approval, criteria: [met(1), met(undefined, { criterion: '2 or so' })] },
    '"number"',
  ],
  [
    'objections under another key',
    { ...approval, blocking_issues: ['It leaks.'] },
    'blocking_issues is not a known key',
  ],
  [
    'a finding that may be blocking',
    { ...approval, findings: [{ problem: 'It leaks.', severity: 'high' }] },
    '"blocking"',
  ],
  ['a finding that says nothing', { ...approval, findings: [{ blocking: true }] }, 'problem'],
  ['a verdict with a reservation', { ...approval, verdict: 'approve with changes' }, 'verdict'],
  ['prose', 'All criteria are met. APPROVED', 'no JSON object'],
  ['a limit notice', "You've hit your usage limit", 'no JSON object'],
  ['the bare word', { verdict: 'approve' }, '"criteria"'],
  ['a criterion left out', { ...approval, criteria: [met(1)] }, 'no entry for number 2: Two'],
  ['one criterion twice', { ...approval, criteria: [met(1), met(1), met(2)] }, 'more than one entry for number 1'],
  ['a criterion that was not asked', { ...approval, criteria: [met(1), met(2), met(3)] }, 'the last is 2'],
  ['no evidence', { ...approval, criteria: [met(1), met(2, { evidence: ' ' })] }, 'evidence'],
  ['"met" as a word', { ...approval, criteria: [met(1), met(2, { met: 'false' })] }, 'met'],
  ['changes without a reason', { ...approval, verdict: 'request-changes', findings: [remark] }, 'would not know which'],
  ['an answer that is cut off', JSON.stringify(approval).slice(0, -2), 'The answer'],
])('an answer with %s has its outcome, or is refused with the reason', async (_name, answer, expected) => {
  const outcome = await outcomeOf(answer);
  if (['approved', 'changes'].includes(expected)) expect(outcome).toBe(expected);
  else expect(outcome).toContain(expected);
});

test('a finding keeps its step, place and remedy, however they are written', async () => {
  const findings = ['Lint, types and build', 'Live QA', 'Spec alignment', 5, 'performance'].map((step) => ({
    step,
    blocking: true,
    line: '12-14',
    description: 'Slow.',
    suggestion: 'Cache it.',
  }));
  const { answer } = await readAnswer(
    JSON.stringify({ ...approval, verdict: 'request_changes', findings }),
    verdictForm(asked),
  );
  expect(answer.findings).toEqual(
    ['checks', 'live-qa', 'spec', 'security', 'quality'].map((step) => ({
      step,
      blocking: true,
      line: 12,
      problem: 'Slow.\nCache it.',
    })),
  );
});

test('a reviewer who had the app running approves only by saying what it tried', async () => {
  const live = { ...asked, isLive: true };
  expect(await outcomeOf(approval, live)).toContain('tried must say');
  expect(await outcomeOf({ ...approval, tried: 'Opened /cart.' }, live)).toBe('approved');
});

describe('a criterion that cites tests', () => {
  const tests = [
    { file: 'src/cart.test.js', name: 'cart > adds up', status: 'passed' },
    { file: 'src/cart.test.js', name: 'rounds', status: 'skipped' },
  ];
  const citing = (cited, more = {}) => ({ ...approval, criteria: [met(1, { tests: cited }), met(2, more)] });
  const testsOf = async (answer, question) => {
    const read = await readAnswer(JSON.stringify(answer), verdictForm(question));
    return toRuling(read.answer, question, (text) => text, new Map()).criteria[0].tests;
  };

  test.each([[['adds up']], ['adds up'], [[{ file: 'cart.test.js', name: 'adds up' }, null]]])(
    'as %j has their full names',
    async (cited) => {
      expect(await testsOf(citing(cited), { ...asked, tests })).toEqual(['src/cart.test.js > cart > adds up']);
    },
  );

  test('is refused in an approval if one did not run and pass', async () => {
    expect(await outcomeOf(citing(['adds up', 'rounds', 'sums']), { ...asked, tests })).toMatch(
      /^criterion 1 cites "rounds", but src\/cart.test.js > rounds has not run and passed.*\n.*"sums", but no gate has reported/,
    );
  });

  test('loses such a name without a second call where the work goes back, or no gate reports tests', async () => {
    expect(await testsOf(citing(['rounds'], { met: false }), { ...asked, tests })).toBeUndefined();
    expect(await testsOf(citing(['adds up']), asked)).toBeUndefined();
  });
});

test.each([
  ['says that it is about behaviour', { behavior: true }, false],
  ['names a test without its text', { test: 'src/cart.test.js' }, false],
  ['is about something else', { test: null }, undefined],
])('a blocking finding that %s blocks, and is marked truly', async (_, more, reproduced) => {
  const answer = { ...approval, findings: [{ ...remark, blocking: true, ...more }] };
  const read = await readAnswer(JSON.stringify(answer), verdictForm(asked));
  expect(toRuling(read.answer, asked, (text) => text, new Map())).toMatchObject({
    outcome: 'changes',
    findings: [{ reproduced, test: undefined }],
  });
});
