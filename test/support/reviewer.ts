import { keep, reviewersFolder, Sandbox } from './fixture.js';

/** A verdict on `count` criteria that approves unless `more` says otherwise. */
export const verdict = (more = {}, count = 1) => ({
  verdict: 'approve',
  criteria: Array.from({ length: count }, (_, index) => ({ number: index + 1, met: true, evidence: 'It is there.' })),
  ...more,
});

export const finding = (problem, count) =>
  verdict({ verdict: 'request-changes', findings: [{ step: 'quality', blocking: true, problem }] }, count);

export const says = (answer) => `cat <<'END'\n${JSON.stringify(answer)}\nEND`;

/** A scripted reviewer with scripts and calls of its own. By default it approves a task with one criterion. */
export function scriptedReviewer(scripts = {}) {
  const reviewer = keep(new Sandbox('shop', { parent: reviewersFolder }));
  const script = (more) => Sandbox.prototype.script.call(reviewer, { default: says(verdict()), ...more });
  script(scripts);
  return { agent: reviewer.agent, calls: (id) => reviewer.calls(id), script };
}

export const writes = (path, content) => `printf %s '${content.replaceAll("'", `'\\''`)}' > ${path}`;

export const testOfDouble = (input, expected) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { double } from './double.js';

test('doubles ${input}', () => assert.equal(double(${input}), ${expected}));
`;

const doubleAs = (body) =>
  [
    writes('apps/app/src/double.js', `export const double = (n) => ${body};\n`),
    writes('apps/app/src/double.test.js', testOfDouble(2, 4)),
  ].join('; ');

/** Two coders' scripts. Both pass their own test, and only the second passes `failingTest`. */
export const doubling = { squares: doubleAs('n * n'), doubles: doubleAs('n * 2') };
export const failingTest = { path: 'apps/app/src/three.test.js', content: testOfDouble(3, 6) };

/** A verdict with one finding about behaviour for each of these tests. */
export const shownBy = (...tests) =>
  verdict({
    verdict: 'request-changes',
    findings: tests.map((test) => ({ step: 'tests', blocking: true, behaviour: true, problem: 'It squares.', test })),
  });
