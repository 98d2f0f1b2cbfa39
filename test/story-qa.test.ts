import { expect, test } from 'vitest';
import { findProblems } from '#config';
import { exits, leanShop, pause, story } from './support/fixture.js';
import { doubling, failingTest, finding, says, scriptedReviewer, shownBy, verdict } from './support/reviewer.js';

const id = 'story:pay';
const mend = 'echo "export default 2;" >> apps/app/src/join.js';

function shopWithStory({ reviews = {}, scripts = {}, first = {}, review = {} } = {}) {
  const reviewer = scriptedReviewer(reviews);
  const userStories = [story('A', { story: 'pay', ...first }), story('X'), story('B', { story: 'pay' }), story('C')];
  const storyDetails = { pay: { title: 'Pay for a cart', acceptanceCriteria: ['A paid cart is empty'] } };
  const ws = leanShop({
    config: { review: { agent: reviewer.agent, when: 'contested', stories: true, ...review } },
    scripts: { [id]: mend, ...scripts },
    files: { 'apps/app/prd.json': { storyDetails, userStories } },
  });
  return { ws, reviewer };
}

test('a story is checked as a whole when its last task lands, and can be sent back once', async () => {
  const { ws, reviewer } = shopWithStory({ reviews: { [id]: [says(finding('A never calls B.')), says(verdict())] } });
  await exits(0, ws.build('--maxIterations=3'));
  expect(await exits(0, ws.run('status'))).toContain('The story pay Pay for a cart awaits its QA.');
  await exits(0, ws.build());
  expect(ws.calls().map(({ task }) => task)).toEqual(['A', 'X', 'B', id, 'C']);
  expect(ws.calls(id)[0].prompt).toContain('A never calls B.');
  expect(ws.git('log', '-1', '--format=%B', 'HEAD~')).toBe(
    'fix(app): mend the story Pay for a cart\n\nRalph-Story: app/pay\n',
  );

  const [first, second, ...more] = reviewer.calls().map(({ prompt }) => prompt);
  expect(first).toMatch(
    /## Story pay: Pay for a cart[^]*1\. A paid cart is empty[^]*b\/apps\/app\/src\/A\.js[^]*src\/B\.js/,
  );
  expect(first).not.toContain('X.js');
  expect(second).toMatch(/## The last review[^]*A never calls B\.[^]*join\.js/);
  expect(more).toEqual([]);
  expect(findProblems('qa-report', ws.report())).toEqual([]);
  expect(ws.report().stories).toMatchObject([{ id: 'pay', state: 'passed', reviews: [{ round: 1 }, { round: 2 }] }]);
  await exits(0, ws.build());
  expect(reviewer.calls()).toHaveLength(2);
});

test("the test that reproduces a story's finding goes to the coder of its fix, who cannot drop it unseen", async () => {
  const { path, content } = failingTest;
  const refusal = verdict({ contested: [{ path, approved: false, reason: 'It is right.' }] }, 2);
  const { ws, reviewer } = shopWithStory({
    scripts: { A: doubling.squares, [id]: [`rm ${path}; ${mend}`, doubling.doubles] },
    reviews: { [id]: [shownBy(failingTest), refusal, verdict({}, 2), verdict()].map(says) },
  });
  await exits(0, ws.build());
  expect(ws.calls(id)[0].prompt).toContain(`reproduced by ${path}`);
  expect(reviewer.calls()[1].prompt).toContain(`${path} is a reviewer's test, and was removed.`);
  expect(reviewer.calls()[3].prompt).toMatch(
    /## Story pay[^]*### What has changed since[^]*\+.*n \* 2[^]*## Your answer/,
  );
  expect(ws.read(path)).toBe(content);
});

test('--stop starts no coder for a story that is sent back, and the next run does', async () => {
  const reviews = { [id]: [`${pause('qa')}; ${says(finding('A never calls B.'))}`, says(verdict())] };
  const { ws, reviewer } = shopWithStory({ reviews });
  const run = ws.build();
  await ws.waitFor('qa', run);
  await exits(0, ws.run('control', '--stop'));
  ws.signal('qa-go');
  await exits(1, run);
  expect(ws.calls(id)).toHaveLength(0);
  await exits(0, ws.build());
  expect([ws.calls(id).length, reviewer.calls().length]).toEqual([1, 2]);
});

test('a story that fails again is a known issue, and fails every run until it passes', async () => {
  const { ws, reviewer } = shopWithStory({ reviews: { [id]: says(finding('A never calls B.')) } });
  await exits(1, ws.build());
  expect([ws.landed(), ws.calls(id).length, reviewer.calls().length]).toEqual([['A', 'X', 'B', 'C'], 1, 2]);
  expect(ws.read('apps/app/known-issues.md')).toMatch(/## story:pay failed[^]*A never calls B\./);
  expect(await exits(1, ws.build())).toContain('The story pay Pay for a cart failed its QA.');
  expect([ws.json('.nx-ralph/app/status.json').stories[0].state, reviewer.calls().length]).toEqual(['failed', 2]);

  reviewer.script({});
  await exits(0, ws.build('--retryFailed'));
  expect([ws.exists('apps/app/known-issues.md'), ws.git('status', '--short')]).toEqual([false, '']);
});

test("a later task that broke an earlier one's own check sends the story back without a model", async () => {
  const { ws, reviewer } = shopWithStory({
    first: { verification: { command: 'test -e apps/app/src/A.js' } },
    scripts: { B: 'mv apps/app/src/A.js apps/app/src/B.js', [id]: 'true' },
  });
  await exits(1, ws.build());
  expect(ws.calls(id)[0].prompt).toContain('app:verification of A failed.');
  expect(ws.read('apps/app/known-issues.md')).toContain('no fix landed. The attempt changed no file.');
  expect(reviewer.calls()).toEqual([]);

  // The final proof would hold on to that check.
  const backlog = ws.read('apps/app/prd.json').replace('test -e apps/app/src/A.js', 'true');
  ws.write({ 'apps/app/known-issues.md': null, 'apps/app/prd.json': backlog });
  ws.commit('chore: accept the story as it is');
  await exits(0, ws.build());
});

test("supermango's story goes from qa to done, also when its tasks were done elsewhere", async () => {
  const reviewer = scriptedReviewer();
  const stories = [
    { id: '001-old', title: 'Old', status: 'qa', tasks: [{ id: 1, name: 'Was done', status: 'reviewer_pass' }] },
    { id: '002-new', title: 'New', status: 'pending', tasks: [{ id: 1, name: 'Add one', status: 'pending' }] },
  ];
  const folder = 'apps/app/ralph-workspace';
  const ws = leanShop({
    tasks: null,
    config: { review: { agent: reviewer.agent } },
    scripts: { default: mend },
    files: { [`${folder}/progress.json`]: { stories }, [`${folder}/002-new/log.md`]: '# Log\n' },
  });
  await exits(0, ws.build());
  expect(reviewer.calls().map(({ task }) => task)).toEqual(['story:001-old', '002-new/1', 'story:002-new']);
  expect(ws.json(`${folder}/progress.json`).stories.map(({ status }) => status)).toEqual(['done', 'done']);
  expect(ws.read(`${folder}/002-new/log.md`)).toMatch(/^# Log\n[^]*Passed the QA of nx-ralph/);
});
