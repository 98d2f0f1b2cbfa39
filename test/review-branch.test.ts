import { expect, test } from 'vitest';
import { findProblems } from '#config';
import { breakCart, exits, isRunning, leanShop, story } from './support/fixture.js';
import { doubling, failingTest, finding, says, scriptedReviewer, shownBy, verdict } from './support/reviewer.js';
import { serverCode, serverFile } from './support/web-shop.js';

function shopWithReviewer(options) {
  const reviewer = scriptedReviewer();
  const ws = leanShop({
    ...options,
    config: { ...options?.config, review: { agent: reviewer.agent, when: 'contested' } },
  });
  return { ws, reviewer };
}

const filesIn = ({ prompt }) => [...prompt.matchAll(/^diff --git a\/(\S+)/gm)].map(([, path]) => path);

test('ralph-review judges each task of a branch by its own files, and the rest by its commits, and changes nothing', async () => {
  const { ws, reviewer } = shopWithReviewer({ tasks: [story('A'), story('B')] });
  await exits(0, ws.build());
  ws.write({ 'apps/app/src/mine.js': 'export {};\n' });
  ws.commit('feat: my own part');
  ws.git('switch', '-q', 'main');
  ws.write({ 'later.txt': 'On main\n' });
  ws.commit('docs: later');
  ws.write({ 'apps/app/src/cart.js': 'Unsaved work\n' });
  const state = () => ws.sh('git for-each-ref; git status --short --branch; git diff');
  const before = state();

  reviewer.script({ B: says(finding('B does nothing.')) });
  const output = await exits(1, ws.nx(['run', 'app:ralph-review', '--branch=ralph/app', '--base=main']));
  expect(output).toMatch(/B Add B: changes requested[^]*B does nothing\.[^]*ralph\/app is not approved/);
  expect(reviewer.calls().map((call) => [call.task, ...filesIn(call)])).toEqual([
    ['A', 'apps/app/src/A.js'],
    ['B', 'apps/app/src/B.js'],
    ['branch', 'apps/app/src/mine.js'],
  ]);
  expect(reviewer.calls('branch')[0].prompt).toContain('```text\nfeat: my own part\n```');
  expect([state(), ws.calls().length]).toEqual([before, 2]);
  const report = ws.report();
  expect(findProblems('qa-report', report)).toEqual([]);
  expect(report).toMatchObject({ target: 'review', passed: false, tasks: [{ state: 'done' }, { state: 'done' }] });
  expect(report.branchReview.reviews.map(({ outcome }) => outcome)).toEqual(['approved', 'changes', 'approved']);

  await exits(0, ws.run('review', '--branch=ralph/app', '--task=A'));
  expect(reviewer.calls()).toHaveLength(4);
  expect(ws.report().passed).toBe(true);

  await exits(1, ws.run('review', '--branch=ralph/ap'));
  expect(ws.report()).toMatchObject({ target: 'review', passed: false, stopped: expect.stringContaining('ralph/ap') });

  await exits(1, ws.run('review', '--branch=ralph/app', '--task=Z'));
  expect(findProblems('qa-report', ws.report())).toEqual([]);
  expect(ws.report()).toMatchObject({
    passed: false,
    branchReview: { failure: 'The review has not come to its end.', reviews: [] },
    tasks: [{ state: 'done' }, { state: 'done' }],
  });
});

test("a branch is reviewed without what a stale local main lacks, and without the loop's own records", async () => {
  const { ws, reviewer } = shopWithReviewer();
  ws.git('switch', '-qc', 'feature');
  ws.write({ 'apps/app/src/theirs.js': 'export {};\n' });
  ws.commit('feat: by a colleague');
  ws.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  ws.write({ 'apps/app/known-issues.md': '# Known issues\n' });
  ws.commit('chore: record a known issue');
  expect(await exits(1, ws.run('review'))).toContain('The branch changes nothing but the backlog and notes.');
  expect(reviewer.calls()).toEqual([]);
});

test("ralph-review runs a finding's test on the branch, and leaves it in the logs alone", async () => {
  const { ws, reviewer } = shopWithReviewer({ tasks: null });
  ws.sh(`git switch -qc feature; ${doubling.squares}`);
  ws.commit('feat: double');
  reviewer.script({ branch: says(shownBy(failingTest)) });
  expect(await exits(1, ws.run('review'))).toContain(`(tests, reproduced by ${failingTest.path}) It squares.`);
  expect([ws.git('status', '--short'), ws.subjects().at(-1)]).toEqual(['', 'feat: double']);
  expect(ws.sh('find .nx-ralph -name "*-answer.txt" -exec cat {} +')).toContain(JSON.stringify(failingTest));
});

test("the app is stopped while a finding's test runs, and started again for the branch's next reviewer", async () => {
  const { ws, reviewer } = shopWithReviewer({
    tasks: [story('A'), story('B')],
    files: { [serverFile]: serverCode, 'apps/app/public/index.html': '<h1>Shop</h1>' },
    config: { qa: { serve: `node ${serverFile}` } },
  });
  ws.sh(`git switch -qc feature; ${doubling.squares}`);
  ws.write({ 'apps/app/prd.json': { userStories: ['A', 'B'].map((id) => story(id, { passes: true })) } });
  ws.commit('feat: both');
  const visit = `node -e "fetch(process.env.RALPH_QA_URL).then((r) => console.log(r.status))" >> "$OUT/visits"`;
  reviewer.script({
    A: `${visit}; ${says(shownBy(failingTest))}`,
    B: `${visit}; ${says(verdict({ tried: 'Opened it.' }))}`,
  });
  await exits(1, ws.run('review'));
  expect(ws.report().branchReview.reviews).toMatchObject([
    { findings: [{ reproduced: true }] },
    { outcome: 'approved' },
  ]);
  expect([ws.out('visits'), ws.out('servers').trim().split('\n').some(isRunning)]).toEqual(['200\n200\n', false]);
});

test('a review that a limit stops still reports the verdicts that it has, and their cost', async () => {
  const { ws, reviewer } = shopWithReviewer({ tasks: [story('A'), story('B')], config: { limits: { costUsd: 1 } } });
  ws.git('switch', '-qc', 'feature');
  ws.write({
    'apps/app/src/both.js': 'export {};\n',
    'apps/app/prd.json': { userStories: ['A', 'B'].map((id) => story(id, { passes: true })) },
  });
  ws.commit('feat: both');
  reviewer.script({ A: `echo '{"usage":{"costUsd":2}}' > "$RALPH_USAGE"; ${says(verdict())}` });
  expect(await exits(1, ws.run('review'))).toMatch(
    /Not all was reviewed:\s+The cost limit[^]*A Add A: approved[^]*Cost: \$2/,
  );
  expect(ws.report()).toMatchObject({ passed: false, branchReview: { reviews: [{ id: 'A' }] } });
});

test('a branch without a backlog is held to the gates first, and its contested changes need a ruling', async () => {
  const { ws, reviewer } = shopWithReviewer({ tasks: null });
  expect(await exits(1, ws.run('review'))).toContain('main has no commit that main lacks');
  expect(await exits(1, ws.run('review', '--branch=nope'))).toContain('--branch is "nope", which git does not know');
  ws.sh(`git switch -qc feature; ${breakCart}`);
  ws.commit('feat: seven');
  expect(await exits(1, ws.run('review'))).toMatch(/No reviewer was asked:\s+app:test failed/);
  expect(reviewer.calls()).toEqual([]);

  const path = 'apps/app/src/cart.test.js';
  ws.write({ [path]: null });
  ws.commit('test: drop it');
  reviewer.script({ branch: says(verdict({ contested: [{ path, approved: false, reason: 'It guards the sum.' }] })) });
  expect(await exits(1, ws.run('review'))).toMatch(/✖ Contested: apps\/app\/src\/cart.test.js\s+It guards the sum/);
});
