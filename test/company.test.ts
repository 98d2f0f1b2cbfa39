import { describe, expect, test } from 'vitest';
import { build, Company, locateProject, Roll } from '#loop';
import { ownIdentity } from '#process';
import { story } from './support/fixture.js';
import { plainProject } from './support/in-process.js';

const roots = { app: 'apps/app', other: 'apps/other', lib: 'libs/lib' };

function monorepo(backlogs, config = {}) {
  const files = Object.entries(backlogs).map(([name, userStories]) => [`${roots[name]}/prd.json`, { userStories }]);
  const ws = plainProject(Object.fromEntries(files), { attempts: 1, ...config });
  ws.script({ default: 'echo done > "libs/lib/$RALPH_TASK_ID.txt"' });
  return ws;
}

const rollOf = (ws) => new Roll(ws.root, ownIdentity());

/** Builds one project as a task of a command that has these fellows too. */
function buildOne(ws, name, fellows = [], options = {}) {
  const locate = (one) => locateProject(ws.root, ws.config, one, roots[one]);
  return ws.session(async (base) => {
    const session = { ...base, project: locate(name) };
    const company =
      fellows.length > 0
        ? new Company(session, rollOf(ws), fellows.map(locate), () => expect.unreachable())
        : undefined;
    company?.roll.enter(name);
    await build({ ...session, company }, options);
    company?.update({ state: 'ended' });
  });
}

const branches = (ws) => ws.git('branch', '--format=%(refname:short)').split('\n');

test("the builds of one command stay on its branch when the user switches to other work, and so does the next night's", async () => {
  const ws = monorepo({ lib: [story('L1')], app: [story('A1'), story('A2')] });
  await buildOne(ws, 'lib', ['app']);
  ws.git('switch', '-qc', 'mine', 'main');
  await buildOne(ws, 'app', ['lib'], { once: true });
  expect([ws.landed('mine'), ws.landed('ralph/lib'), ws.git('branch', '--show-current')]).toEqual([
    [],
    ['L1', 'A1'],
    'mine',
  ]);

  ws.git('switch', '-q', 'main');
  await buildOne(ws, 'app');
  expect([ws.landed(), ws.calls().length, branches(ws)]).toEqual([
    ['L1', 'A1', 'A2'],
    3,
    ['main', 'mine', 'ralph/lib'],
  ]);
});

describe('a build does not wait for a fellow that goes on working', () => {
  test.each([
    ['when the one whose task it needs has ended', 'lib:L1', {}],
    ['when it was asked for one task', 'other:O1', { task: 'A1' }],
    ['when it may start no further agent', 'other:O1', { maxIterations: 1 }],
  ])('%s', async (_, needed, options) => {
    const ws = monorepo({
      lib: [story('L1')],
      other: [story('O1')],
      app: [story('A1'), story('A2', { dependsOn: [needed] })],
    });
    for (const [name, state] of Object.entries({ lib: 'ended', other: 'running' })) {
      rollOf(ws).enter(name);
      rollOf(ws).update(name, { state });
    }
    expect(await buildOne(ws, 'app', ['lib', 'other'], options)).not.toContain('Waiting for');
    expect(ws.landed()).toEqual(['A1']);
  });
});

test("a library with a verify of its own cannot break a project that is held to the config's", async () => {
  const ws = monorepo(
    { lib: [story('L1')] },
    {
      verify: [{ name: 'all', command: '! test -e libs/lib/L1.txt' }],
      projects: { lib: { verify: [{ command: 'true' }] } },
    },
  );
  expect(await buildOne(ws, 'lib')).toContain('app:all failed');
  expect(ws.landed()).toEqual([]);
});
