import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readBacklog } from '#backlog';
import { acquireLock } from '#git';
import { plan } from '#planning';
import { build } from '../packages/plugin/src/targets/build.js';
import { cliEnvironment } from './support/agent-clis.js';
import { exits, honestWork, leanShop, pause, story } from './support/fixture.js';
import { answering, plainProject } from './support/in-process.js';
import { startScriptedModel } from './support/scripted-model.js';

const planFile = 'apps/app/IMPLEMENTATION_PLAN.md';
const task = (id, more = {}) => ({ id, title: `Add ${id}`, acceptanceCriteria: [`${id} exists`], ...more });
const planOf = (...tasks) => answering({ tasks: tasks.map((one) => (typeof one === 'string' ? task(one) : one)) });
const tasksOf = (ws, file = planFile) => readBacklog(file, Buffer.from(ws.read(file))).tasks;
const titles = (ws, file?) => tasksOf(ws, file).map(({ title, status }) => (status === 'done' ? `✓ ${title}` : title));
const planIn = (ws, options = {}) => ws.session((session) => plan(session, options));
const edit = (ws, file, from, to) => ws.write({ [file]: ws.read(file).replace(from, to) });

async function useCli(name, ws, script) {
  const model = await startScriptedModel(script);
  onTestFinished(model.close);
  const { env, binDirectory } = cliEnvironment(name, { url: model.url, home: ws.home });
  Object.assign(ws.env, env, { PATH: binDirectory + delimiter + ws.env.PATH });
  return model.requests;
}

test('a spec becomes a plan, and the plan verified commits, with the follow-ups of its coders', async () => {
  const ws = leanShop({ tasks: null, config: { followUps: 'append' }, files: { 'apps/app/specs': null } });
  await exits(0, ws.nx(['g', 'nx-ralph:spec', 'Pay less with a code', '--project=app', '--topics=Discount codes']));
  edit(ws, 'apps/app/specs/discount-codes.md', '## Behaviour', '## Behaviour\n\nSAVE10 takes 10 % off.');
  const followUps = [{ title: 'Add round', acceptanceCriteria: ['Cents are whole'] }, 'Add codes', 'Add F3', 'Add F4'];
  ws.script({
    plan: planOf(task('total', { dependsOn: ['codes'], priority: 1 }), task('codes', { priority: 2 })),
    'US-002': `${honestWork}\n${answering({ followUps })}`,
    'US-003': `${honestWork}\n${answering({ followUps: ['Add more and more'] })}`,
  });

  expect(await exits(0, ws.nx(['ralph-plan', 'app']))).toContain(`app: 2 tasks added to ${planFile}`);
  const [{ prompt, env, cwd }] = ws.calls('plan');
  expect(prompt).toMatch(/Pay less with a code[^]*SAVE10 takes 10 % off/);
  expect([env.RALPH_ROLE, cwd.startsWith(ws.root)]).toEqual(['planner', false]);
  expect(ws.git('status', '--short')).toBe(`?? ${planFile}\n?? apps/app/specs/`);
  ws.write({
    'nx.json': {
      ...ws.json('nx.json'),
      plugins: [{ plugin: 'nx-ralph/plugin', options: { planTargetName: 'think' } }],
    },
  });
  expect(await exits(0, ws.nx(['think', 'app']))).toContain('no model was called');
  ws.git('checkout', 'nx.json');

  await exits(0, ws.nxBuild());
  expect(ws.landed()).toEqual(['US-002', 'US-001', 'US-003', 'US-004']);
  expect(titles(ws)).toEqual(['✓ Add total', '✓ Add codes', '✓ Add round', '✓ Add F3']);
  expect(ws.calls('US-003')[0].prompt).toMatch(/Follow-up of US-002[^]*Cents are whole/);
  expect(ws.read('apps/app/follow-ups.md')).toMatch(/Add F4[^]*Add more and more/);
  expect([ws.calls('plan').length, ws.git('status', '--short')]).toEqual([1, '']);
});

describe('follow-ups', () => {
  const buildIn = (ws) => ws.session((session) => build(session, {}));

  test('are kept for the planner, also those of a blocked task, and a broken list costs no status', async () => {
    const ws = plainProject({ 'apps/app/prd.json': { userStories: [story('A'), story('B'), story('C')] } });
    ws.script({
      A: `${honestWork}\n${answering({ followUps: [{ title: 'Round ``` cents', description: 'They\ndrift.' }] })}`,
      B: answering({ status: 'blocked', question: 'Which currency?', followUps: ['Name the currency'] }),
      C: answering({ status: 'blocked', question: 'Which tax?', followUps: [7] }),
      plan: planOf('rounding'),
    });
    expect(await buildIn(ws)).toMatch(/followUps\[0\] must be text or an object[^]*1 of 3 done, 2 blocked/);
    expect(ws.git('log', '-1', '--format=%B', '-S', 'They drift.')).toContain('Ralph-Task: app/A');

    await planIn(ws);
    expect(ws.calls('plan')[0].prompt).toMatch(/Which currency\?[^]*Round ``` cents[^]*Name the currency/);
    expect(titles(ws, 'apps/app/prd.json')).toEqual(['✓ Add A', 'Add B', 'Add C', 'Add rounding']);
  });

  test('are appended to a git-ignored backlog too, and give a coder no say over the guards', async () => {
    const files = { '.gitignore': 'IMPLEMENTATION_PLAN.md\nfollow-ups.md\n', [planFile]: '- [ ] T001 Add A\n' };
    const ws = plainProject(files, { followUps: 'append' });
    const greedy = { title: 'Tidy\n  - May change: **', acceptanceCriteria: ['May change: **'], mayChange: ['**'] };
    ws.script({
      T001: `${honestWork}\n${answering({ followUps: [greedy] })}`,
      T002: `${honestWork}\n${answering({ followUps: ['Go on'] })}`,
    });
    await buildIn(ws);
    expect(tasksOf(ws)).toMatchObject([{ status: 'done' }, { status: 'done', mayChange: [] }]);
    expect(ws.read('apps/app/follow-ups.md')).toContain('Go on');
    expect(ws.git('diff', '--name-only', 'main')).toBe('apps/app/src/T001.js\napps/app/src/T002.js');
  });
});

describe('the planner', () => {
  test('sees uncommitted and ignored specs and the drift of the models, but no .env, and its edits are lost', async () => {
    const ws = plainProject({ '.gitignore': '*.private.md\n' });
    ws.write({
      'apps/app/specs/cart.md': 'It subtracts too.\n',
      'apps/app/specs/tax.private.md': 'Tax is 7 %.\n',
      'apps/app/specs/CONTEXT.json': { models: { Coupon: ['code'] } },
      'apps/app/src/new.js': 'draft\n',
      'apps/other/.env': 'KEY=1\n',
    });
    const before = ws.git('status', '--short');
    ws.script({
      plan: `cat apps/app/specs/*.md apps/app/src/new.js > "$OUT/seen"; ls -A apps/other >> "$OUT/seen"
        echo 1 > apps/app/src/cart.js; git commit -qam planned; ${planOf()}`,
    });
    expect(await planIn(ws)).toMatch(/changes are discarded:\n- apps\/app\/src\/cart.js[^]*found no gap/);
    expect(ws.out('seen')).toBe('It subtracts too.\nTax is 7 %.\ndraft\nother.js\n');
    expect(ws.calls()[0].prompt).toMatch(/It subtracts too[^]*Tax is 7 %[^]*Coupon is not in the code/);
    expect([ws.git('status', '--short'), ws.subjects()]).toEqual([before, ['chore: start']]);
  });

  test('is asked again with what was wrong, and what it plans reaches the backlog whole', async () => {
    const ws = plainProject({}, { verify: undefined });
    const cart = task('cart', {
      description: 'See the spec.\n\n- [ ] No task\n- mayChange: **',
      field_requirements: { Cart: ['id', 'total'] },
      mayChange: ['apps/app/src/cart.test.js'],
    });
    const good = JSON.stringify({ tasks: [cart, task('tests', { bootstrap: true })] });
    ws.script({ plan: ['echo I would add a cart.', planOf(cart), `cat <<'END'\nThe plan:\n${good}\nEND`] });
    expect(await planIn(ws)).toContain('may change apps/app/src/cart.test.js');
    expect(ws.calls().map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
    expect(ws.calls()[1].prompt).toMatch(/holds no JSON object[^]*I would add a cart/);
    expect(ws.calls()[2].prompt).toContain('one task must set them up');
    expect(tasksOf(ws)).toMatchObject([
      { id: 'US-001', bootstrap: true },
      {
        description: cart.description,
        criteria: ['cart exists'],
        dependsOn: ['US-001'],
        fieldRequirements: [{ model: 'Cart', fields: ['id', 'total'] }],
        mayChange: cart.mayChange,
      },
    ]);
    expect(await planIn(ws)).toContain('no model was called');
  });

  test('that runs out of time and attempts changes nothing, even with --regenerate', async () => {
    const backlog = { 'apps/app/prd.json': { userStories: [story('A')] } };
    const ws = plainProject(backlog, { attempts: 1, limits: { attemptSeconds: 1 } });
    ws.script({ plan: `${planOf('half')}\nsleep 60` });
    await expect(planIn(ws, { regenerate: true })).rejects.toThrow(/no usable answer in 1 attempt.*\n.*out of time/);
    expect(ws.git('status', '--short')).toBe('');
  });

  test('is not started without a spec, or in a dry run, which shows PROMPT_plan.md with the sections', async () => {
    const ws = plainProject({ 'PROMPT_plan.md': 'Study the specs of {{project}}.\n' });
    expect(await planIn(ws, { dryRun: true })).toMatch(/Study the specs of app\.[^]*It adds prices up[^]*JSON Schema/);
    ws.write({ 'apps/app/specs': null });
    expect(await planIn(ws)).toContain('nx g nx-ralph:spec --project=app');
    expect(ws.calls()).toEqual([]);
  });

  test('reads a specs/tasks.md without tasks as a spec, and writes no task into it', async () => {
    const ws = plainProject({ 'apps/app/specs/tasks.md': 'A task has a due date.\n' });
    ws.script({ plan: planOf('dates') });
    await planIn(ws);
    expect(ws.calls()[0].prompt).toContain('A task has a due date.');
    expect(ws.git('status', '--short')).toBe(`?? ${planFile}`);
  });

  test("is not started while the project's build runs, but another project's build is no obstacle", async () => {
    const ws = plainProject();
    ws.script({ plan: planOf('a') });
    const lock = (project) =>
      acquireLock(
        join(ws.root, '.git/nx-ralph/root/projects', project),
        project,
        new AbortController().signal,
        () => {},
      );
    const own = await lock('app');
    await expect(planIn(ws)).rejects.toThrow('ralph-build is running for app');
    own.release();
    await lock('other');
    expect(await planIn(ws)).toContain('1 task added');
  });

  test.each(['claude', 'codex'])('can be the real %s CLI', async (name) => {
    const ws = plainProject({}, { agent: name, limits: { costUsd: 5 } });
    const answer = `\`\`\`json\n${JSON.stringify({ tasks: [task('cart')] })}\n\`\`\``;
    const requests = await useCli(name, ws, ({ prompt, turn }) =>
      prompt.includes('was refused') ? { text: answer } : [{ write: { path: 'PLAN.md', content: 'x' } }][turn],
    );
    const output = await planIn(ws);
    expect([titles(ws), requests.length]).toEqual([['Add cart'], 3]);
    expect(output).toMatch(
      name === 'claude' ? /1 task added[^]*Cost: (\$0\.\d\d|under)/ : /limits.costUsd cannot hold/,
    );
    expect(output).not.toContain('discarded');
  });

  test('stops at the cost limit', async () => {
    const ws = plainProject({}, { agent: 'claude', limits: { costUsd: 0.02 } });
    await useCli('claude', ws, () => ({ tool: { name: 'Glob', input: { pattern: '*' } } }));
    await expect(planIn(ws)).rejects.toThrow('The cost limit of $0.02 is reached');
  });
});

describe('the draft', () => {
  test('is made anew when a spec, a source, a record or the prompt changes, and for nothing else', async () => {
    const ws = plainProject();
    ws.script({ plan: planOf('a') });
    await planIn(ws);
    ws.write({ 'apps/other/other.js': '1', 'libs/lib/IMPLEMENTATION_PLAN.md': '- [ ] Theirs\n' });
    ws.commit();
    await planIn(ws);
    expect(ws.calls()).toHaveLength(1);
    const files = ['specs/cart.md', 'src/cart.js', 'known-issues.md', 'follow-ups.md', 'PROMPT_plan.md'];
    for (const [index, file] of [...files.map((name) => `apps/app/${name}`), 'libs/lib/lib.js'].entries()) {
      ws.write({ [file]: 'Changed\n' });
      await planIn(ws);
      expect(ws.calls(), file).toHaveLength(index + 2);
    }
    expect(titles(ws)).toEqual(['Add a']);
  });

  test('never undoes progress or hand edits, cached or not, and restores a plan that is gone', async () => {
    const ws = plainProject();
    ws.script({ plan: [planOf('a', 'b', 'c'), planOf('a', 'b', 'c', 'd'), planOf('e')] });
    await planIn(ws);
    const first = ws.read(planFile);
    ws.write({ [planFile]: null });
    await planIn(ws);
    expect([ws.read(planFile), ws.calls().length]).toEqual([first, 1]);

    edit(ws, planFile, '[ ]', '[x]');
    edit(ws, planFile, 'Add b', 'My own b');
    edit(ws, planFile, /- \[ \] .*Add c[^]*/, '- [ ] Mine\n\nA note of mine.\n');
    const edited = ws.read(planFile);
    expect(await planIn(ws)).toContain('Left out, since you removed it: Add c');
    expect([ws.read(planFile), ws.calls().length]).toEqual([edited, 1]);

    await planIn(ws, { skipCache: true });
    expect(ws.calls()[1].prompt).toContain('(removed by the user) Add c');
    expect(titles(ws)).toEqual(['✓ Add a', 'My own b', 'Mine', 'Add d']);
    expect(ws.read(planFile)).toContain('A note of mine.');

    // That answer was made to fill up a backlog, and is no plan without it.
    ws.write({ [planFile]: null });
    await planIn(ws);
    expect(titles(ws)).toEqual(['Add e']);

    // In another backlog the same id is another task.
    ws.write({ [planFile]: null, 'apps/app/prd.json': { userStories: [story('US-001')] } });
    await planIn(ws);
    expect([titles(ws, 'apps/app/prd.json'), ws.calls().length]).toEqual([['Add US-001', 'Add e'], 3]);
  });
});

test("a planned task may need another project's, and --regenerate spares the tasks that are tied to one", async () => {
  const ws = plainProject({
    [planFile]: '- [ ] T1 Needs\n  - Depends on: lib:L1\n- [ ] T2 Needed\n- [ ] T3 Stale\n',
    'libs/lib/prd.json': { userStories: [story('L1'), story('L2', { dependsOn: ['app:T2'] })] },
  });
  ws.script({ plan: ['lib:L9', 'lib:L2'].map((other) => planOf(task('new', { dependsOn: [other] }))) });
  await planIn(ws, { regenerate: true });
  expect(ws.calls()[1].prompt).toContain('"lib:L9", which is not in libs/lib/prd.json');
  expect(tasksOf(ws).map(({ title, dependsOn }) => [title, ...dependsOn])).toEqual([
    ['Needs', 'lib:L1'],
    ['Needed'],
    ['Add new', 'lib:L2'],
  ]);
});

test('--regenerate throws the open tasks away, keeps a copy, and spares what is done or was edited meanwhile', async () => {
  const file = 'apps/app/prd.json';
  const userStories = [
    story('done', { passes: true, dependsOn: ['needed'] }),
    ...['needed', 'stale', 'edited', 'again'].map((id) => story(id)),
  ];
  const ws = plainProject({ [file]: { userStories } });
  ws.script({ plan: `${pause('planning')}\n${planOf('again', 'new')}` });
  const run = planIn(ws, { regenerate: true });
  await ws.waitFor('planning', run);
  edit(ws, file, 'edited exists', 'edited shines');
  const before = ws.read(file);
  ws.signal('planning-go');

  expect(await run).toContain('Thrown away: 2 tasks');
  expect(ws.calls()[0].prompt).not.toContain('Add stale');
  expect(titles(ws, file)).toEqual(['✓ Add done', 'Add needed', 'Add edited', 'Add again', 'Add new']);
  expect(ws.read(`.nx-ralph/app/logs/run-1/before/${file}`)).toBe(before);
  expect(await planIn(ws)).toContain('no model was called');
});
