import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProblems } from '#config';
import { exits, gatedShop, leanShop, pause, story } from './support/fixture.js';
import {
  doubling,
  failingTest,
  says,
  scriptedReviewer,
  shownBy,
  testOfDouble,
  verdict,
  writes,
} from './support/reviewer.js';
import { runExecutor } from './support/without-nx.js';

const { path, content } = failingTest;
const { squares, doubles } = doubling;
const ruling = (approved, more) => verdict({ contested: [{ path, approved, reason: 'By the task.' }], ...more });
const outcomes = (ws) => ws.report().tasks[0].attempts.map(({ outcome }) => outcome);
const findings = (ws) => ws.report().tasks[0].reviews[0].findings;
const crashingAt = (step) => ({
  env: { NODE_OPTIONS: `--require "${join(import.meta.dirname, 'guarantees/crash-at-step.cjs')}"`, CRASH_AT: step },
});

function reviewed({ coders, reviews, config = {}, shop = leanShop, ...options }) {
  const reviewer = scriptedReviewer({ A: reviews.map((one) => (typeof one === 'string' ? one : says(one))) });
  const ws = shop({ ...options, scripts: { A: coders }, config: { ...config, review: { agent: reviewer.agent } } });
  return { ws, reviewer };
}

test("a finding's test is run by the controller, handed to the coder, and lands alone of all that the reviewer wrote", async () => {
  const cites = (name) => verdict({ criteria: [{ number: 1, met: true, evidence: 'Tested.', tests: [name] }] });
  const { ws, reviewer } = reviewed({
    shop: gatedShop,
    coders: [`${squares}; echo 1 > apps/app/src/same.js`, 'true', `cat ${path} > "$OUT/handed"; ${doubles}`],
    reviews: [
      `echo mine > apps/app/src/scratch.js; ${doubles}; ${says(shownBy(failingTest))}`,
      cites('triples'),
      cites('doubles 3'),
    ],
  });
  await exits(0, ws.build());
  expect([outcomes(ws), ws.out('handed'), ws.read(path)]).toEqual([['review', 'gate', 'passed'], content, content]);
  expect(ws.exists('apps/app/src/scratch.js')).toBe(false);
  expect(ws.calls()[1].prompt).toContain(`(tests, reproduced by ${path})`);
  expect(findings(ws)).toMatchObject([{ test: path, reproduced: true }]);

  const [first, second, third] = reviewer.calls().map(({ prompt }) => prompt);
  expect(first).toMatch(
    /app:test passed. Tests: 3 ran, 3 passed.[^]*changed files:\s+- \S+double.test.js > doubles 2\n\n/,
  );
  expect(second).toContain('now pass unchanged');
  const since = /### What has changed since[^]*?## Your answer/.exec(second)[0];
  expect(since).toMatch(/^-.*n \* n.*\n\+.*n \* 2/m);
  expect(since).not.toContain('same.js');
  expect(third).toContain('criterion 1 cites "triples", but no gate has reported such a test');
  expect(ws.report().tasks[0].reviews[1].criteria[0].tests).toEqual([`${path} > doubles 3`]);
  expect(findProblems('qa-report', ws.report())).toEqual([]);
});

test('a finding whose test shows nothing still blocks, is marked so, and hands nothing on', async () => {
  const named = (name, text) => ({ path: `apps/app/src/${name}.test.js`, content: text });
  const offers = [
    named('passes', testOfDouble(0, 0)),
    named('syntax', `${content}}`),
    named('loads', content.replace('./double.js', './scratch.js')),
    { path: 'libs/lib/src/elsewhere.test.js', content },
    named('cart', content),
    { path: 'apps/app/link/new.test.js', content },
    { path: 'apps/app/specs/new.md', content },
    undefined,
  ];
  const { ws, reviewer } = reviewed({
    coders: [`${squares}; ln -s src apps/app/link`, doubles],
    reviews: [`cp apps/app/src/double.js apps/app/src/scratch.js; ${says(shownBy(...offers))}`, verdict()],
  });
  await exits(0, ws.build());
  expect([outcomes(ws), reviewer.calls().length]).toEqual([['review', 'passed'], 2]);
  expect(
    findings(ws).map(({ reproduced, problem }) => [reproduced, problem.split("\nThe reviewer's test ")[1]]),
  ).toEqual(
    [
      'passed.',
      'could not be loaded.',
      'could not be loaded.',
      'was reported by no gate, and came without a control.',
      'is no new file, or lies behind a link.',
      'is no new file, or lies behind a link.',
      'is not named as a test file is.',
      undefined,
    ].map((why) => [false, why]),
  );
  expect(ws.calls()[1].prompt).toContain('(tests, not reproduced)');
  expect(ws.git('diff', '--name-only', 'main').split('\n')).toEqual(
    ['link', 'prd.json', 'src/double.js', 'src/double.test.js'].map((file) => `apps/app/${file}`),
  );
});

test('the test outlives kills and a reset of the work, and no reviewer is asked twice for it', async () => {
  const { ws, reviewer } = reviewed({
    config: { attempts: 1 },
    coders: [squares, 'rm apps/app/specs/cart.md', `ls apps/app/src > "$OUT/found"; ${doubles}`],
    reviews: [shownBy(failingTest), verdict()],
  });
  await runExecutor(ws, 'build', crashingAt('after answered'));
  expect((await runExecutor(ws, 'build', crashingAt('after sent back'))).output).toContain(
    "Running the reviewer's test",
  );
  await exits(1, ws.build());
  expect([outcomes(ws), reviewer.calls().length]).toEqual([['review', 'guard'], 1]);
  const journal = ws.read('.git/nx-ralph/root/projects/app/journal.jsonl').trim().split('\n');
  expect(journal.flatMap((line) => findProblems('journal', JSON.parse(line)))).toEqual([]);

  await exits(0, ws.build('--retryFailed'));
  expect([ws.out('found'), ws.read(path)]).toEqual(['cart.js\ncart.test.js\nthree.test.js\n', content]);
});

test('the test runs on the reviewed commit although the branch has moved meanwhile', async () => {
  const { ws } = reviewed({
    coders: [squares, doubles],
    reviews: [`${pause('review')}; ${says(shownBy(failingTest))}`, verdict()],
  });
  const run = ws.build();
  await ws.waitFor('review', run);
  ws.write({ 'notes.txt': 'Mine\n' });
  ws.commit('docs: a note');
  ws.signal('review-go');
  await exits(0, run);
  expect([findings(ws)[0].reproduced, ws.read(path), ws.exists('notes.txt')]).toEqual([true, content, true]);
});

test('a weakened or removed test is contested whatever mayChange says, and stands while reviewers refuse', async () => {
  const { ws, reviewer } = reviewed({
    tasks: [story('A', { mayChange: ['**'] })],
    coders: [squares, `sed -i 's/3), 6/3), 9/' ${path}`, `rm ${path}; echo >> apps/app/src/double.js`, doubles],
    reviews: [shownBy(failingTest), verdict(), ruling(false), ruling(false), verdict()],
  });
  await exits(0, ws.build());
  const prompts = reviewer.calls().map(({ prompt }) => prompt);
  expect(prompts[1]).toContain(`${path} is a reviewer's test, and was changed.`);
  expect(prompts[1]).toContain(`<file path="${path}">\n${content}</file>`);
  expect(prompts[2]).toContain(`contested has no entry with the path "${path}"`);
  expect(prompts[3]).toContain(`${path} is a reviewer's test, and was removed.`);
  expect(ws.read(path)).toBe(content);
});

test('a test that the next reviewer agrees was wrong is let go', async () => {
  const another = { verdict: 'request-changes', findings: [{ step: 'quality', blocking: true, problem: 'No name.' }] };
  const { ws } = reviewed({
    coders: [doubles, `rm ${path}; echo >> apps/app/src/double.js`, 'echo >> apps/app/src/double.js'],
    reviews: [shownBy({ path, content: testOfDouble(3, 7) }), ruling(true, another), verdict()],
  });
  await exits(0, ws.build());
  expect([outcomes(ws), ws.exists(path)]).toEqual([['review', 'review', 'passed'], false]);
});

test('a test that is unchanged but kept from running has not passed', async () => {
  const leave = `echo 'if (process.argv[1].includes("three")) process.exit(0);' >> apps/app/src/double.js`;
  const { ws } = reviewed({ coders: [squares, leave, doubles], reviews: [shownBy(failingTest), verdict()] });
  await exits(0, ws.build());
  expect(outcomes(ws)).toEqual(['review', 'gate', 'passed']);
  expect(ws.calls()[2].prompt).toContain(`must run and pass:\n- ${path} > doubles 3`);
});

describe('where only the exit code is known', () => {
  const script = (expected) =>
    `import { double } from '../src/double.js';\nif (double(3) !== ${expected}) throw new Error('Wrong.');\n`;
  const offer = { path: 'apps/app/checks/three.test.js', content: script(6), control: script(9) };
  const options = {
    files: { 'apps/app/checks/first.test.js': 'import "../src/cart.js";\n' },
    config: { verify: [{ name: 'test', command: 'for f in apps/app/checks/*.js; do node $f || exit 1; done' }] },
  };
  const code = (body) => writes('apps/app/src/double.js', `export const double = (n) => ${body};\n`);

  test('a test counts only if its control passes, and is then shown to run in the commit that lands', async () => {
    const broken = (name, more) => ({ path: `apps/app/checks/${name}.test.js`, content: `${script(6)}}`, ...more });
    const offers = [offer, broken('a'), broken('b', { control: `${script(9)}}` }), broken('c', { control: script(9) })];
    const { ws, reviewer } = reviewed({
      ...options,
      coders: [code('n * n'), code('n * 2')],
      reviews: [shownBy(...offers), verdict()],
    });
    await exits(0, ws.build());
    expect(reviewer.calls()[0].prompt).toContain('app:test passed. Only its exit code is known.');
    expect(findings(ws)).toMatchObject([
      { reproduced: true },
      ...[/without a control/, /so does its control/, /numbers and booleans alone/].map((why) => ({
        reproduced: false,
        problem: expect.stringMatching(why),
      })),
    ]);
    expect([ws.sh('ls apps/app/checks'), ws.read(offer.path)]).toEqual(['first.test.js\nthree.test.js', script(6)]);
  });

  test('a test that is kept from running is contested', async () => {
    const refusal = verdict({ contested: [{ path: offer.path, approved: false, reason: 'It exits.' }] });
    const { ws, reviewer } = reviewed({
      ...options,
      coders: [code('n * n'), code('process.exit(0)'), code('n * 2')],
      reviews: [shownBy(offer), refusal, verdict()],
    });
    await exits(0, ws.build());
    expect(outcomes(ws)).toEqual(['review', 'review', 'passed']);
    expect(reviewer.calls()[1].prompt).toContain(`${offer.path} is a reviewer's test, and may no longer run`);
  });
});
