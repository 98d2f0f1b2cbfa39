// Workspaces as a night's run leaves them.
import { execaSync } from 'execa';
import { sumUp, usageOf } from '../../packages/report/src/metrics-sums.js';
import { breakCart, exits, leanShop, story } from './fixture.js';
import { finding, says, scriptedReviewer, verdict } from './reviewer.js';
import { addWebApp, lendPlaywright, serverFile } from './web-shop.js';

export const spends = (costUsd) =>
  `echo '${JSON.stringify({ costUsd, inputTokens: costUsd * 40_000, outputTokens: costUsd * 3000 })}' > "$RALPH_USAGE"`;

/** A real run: US-1 lands after a review's finding, US-2 fails its gate twice, and US-3 waits for it. */
export async function threeTasks() {
  const answer = (given) => `${spends(0.1)}\n${says(given)}`;
  const reviewer = scriptedReviewer({
    'US-1': [answer(finding('The price of Rooibos is a guess.')), answer(verdict({ tried: 'Opened the front page.' }))],
  });
  const ws = leanShop({
    commit: false,
    tasks: [
      story('US-1', {
        title: 'List Rooibos in the shop',
        description: 'Customers ask for a tea without caffeine.',
        acceptanceCriteria: ['The front page lists Rooibos'],
      }),
      story('US-2', { title: 'Take a discount off the total', dependsOn: ['US-1'] }),
      story('US-3', { title: 'Show the discount on the receipt', dependsOn: ['US-1', 'US-2'] }),
    ],
    config: {
      attempts: 2,
      review: { agent: reviewer.agent },
      qa: { serve: `node ${serverFile}`, screenshots: [{ path: '/', viewport: { width: 480, height: 240 } }] },
    },
    files: {
      'apps/app/specs/CONTEXT.json': { models: { Tea: { name: 'string', origin: 'string' } } },
      'apps/app/src/tea.ts': 'export interface Tea { name: string }\n',
    },
    scripts: {
      'US-1': [
        `${spends(0.5)}; sed -i.local 's/Sencha: 6/Sencha: 6, Rooibos: 99/' apps/app/public/shop.js`,
        `${spends(0.25)}; sed -i.local 's/99/5/' apps/app/public/shop.js`,
      ],
      'US-2': `${spends(0.75)}; ${breakCart}; echo "// Try $RALPH_ATTEMPT" >> apps/app/src/cart.js`,
    },
  });
  addWebApp(ws);
  lendPlaywright(ws);
  ws.git('init', '-q');
  await exits(0, ws.run('sync'));
  ws.commit();
  await exits(1, ws.build());
  return ws;
}

/** One task is really run. Its commit and its records are then repeated for 899 more, since running them takes minutes. */
export async function thousandTasks() {
  const ids = Array.from({ length: 1000 }, (_, index) => `T-${index + 1}`);
  const backlog = (done) => ({
    userStories: ids.map((id, index) =>
      story(id, { passes: index < done, dependsOn: index > 0 ? [ids[(index - 1) >> 1]] : [] }),
    ),
  });
  const ws = leanShop({
    files: { 'apps/app/prd.json': backlog(0) },
    scripts: { 'T-1': `${spends(0.5)}; seq 9 > apps/app/T-1.txt` },
  });
  await exits(0, ws.build('--once'));
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = ids
    .slice(1, 900)
    .map((id, index) =>
      [
        `commit refs/heads/ralph/app\ncommitter Test <test@localhost> 0 +0000\n`,
        data(`feat(app): add ${id}\n\nRalph-Task: app/${id}\n`),
        index === 0 ? 'from refs/heads/ralph/app^0\n' : '',
        `M 644 inline apps/app/${id}.txt\n${data(`A line of ${id}\n`.repeat(40))}`,
      ].join(''),
    );
  execaSync('git', ['fast-import', '--quiet'], { ...ws.options(), stdin: 'pipe', input: commits.join('') });
  const landed = ws.git('rev-list', '--reverse', 'main..HEAD').split('\n');
  const [report, metrics] = [ws.report(), ws.json('.nx-ralph/app/metrics.json')];
  const [{ id, target, startedAt, endedAt, timeline }] = metrics.runs;
  const later = (time, index) =>
    new Date(Date.parse(time) + index * (Date.parse(endedAt) - Date.parse(startedAt))).toISOString();
  const spans = landed.flatMap((_, index) =>
    timeline.map((span) => ({ ...span, task: ids[index], startedAt: later(span.startedAt, index) })),
  );
  const tasks = landed.map((commit, index) => ({
    ...report.tasks[0],
    id: ids[index],
    title: `Add ${ids[index]}`,
    commit,
  }));
  const run = sumUp({ id, target, startedAt, endedAt: later(endedAt, 899) }, spans);
  ws.write({
    'apps/app/prd.json': backlog(900),
    '.nx-ralph/app/qa_report.json': { ...report, tasks },
    '.nx-ralph/app/metrics.json': { ...metrics, usage: usageOf(spans), runs: [run] },
  });
  await exits(0, ws.run('status'));
  return ws;
}
