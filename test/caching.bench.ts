import { expect, onTestFinished, test } from 'vitest';
import { leanShop, story } from './support/fixture.js';
import { hitsOf } from './support/hits.js';
import { median, medianRatio } from './support/timing.js';

const rounds = 31;

/** Projects in chains of five, each with sources, under Nx's defaults but no daemon. The first few have a spec and a backlog. */
function manyProjects(count, withBacklog = count) {
  const project = (index) => {
    const root = `many/p${index}`;
    const targets = { test: { executor: 'nx:noop', cache: true }, idle: { command: 'true', cache: true } };
    return Object.entries({
      [`${root}/project.json`]: {
        name: `p${index}`,
        implicitDependencies: index % 5 ? [`p${index - 1}`] : [],
        targets,
      },
      ...(index < withBacklog && {
        [`${root}/prd.json`]: { userStories: [story('A', { passes: true }), story('B')] },
        [`${root}/specs/feature.md`]: `# Feature ${index}\n`,
      }),
      ...Object.fromEntries([1, 2, 3].map((n) => [`${root}/src/file${n}.js`, `import './file1.js';\n// ${index}\n`])),
    });
  };
  const files = Object.fromEntries(Array.from({ length: count }, (_, index) => project(index)).flat());
  const ws = leanShop({
    config: { verify: ['test'] },
    tasks: null,
    files: { 'apps/app/specs': null, ...files },
  });
  delete ws.env.NX_ISOLATE_PLUGINS;
  return ws;
}

/** The sides take turns, so that a busy moment is not one side's alone. Returns the ratio of their times. */
async function compare(title, sides) {
  const times = Object.values(sides).map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [index, run] of Object.values(sides).entries()) {
      const startedAt = performance.now();
      await run();
      // The first round warms up.
      if (round > 0) times[index].push((performance.now() - startedAt) / 1000);
    }
  const [ours, theirs] = times.map(median);
  const ratio = medianRatio(...times);
  const [ourName, theirName] = Object.keys(sides);
  console.log(
    `${title}, median of ${rounds}\n${ourName}: ${ours.toFixed(2)} s\n${theirName}: ${theirs.toFixed(2)} s\n${ratio.toFixed(2)} times`,
  );
  return ratio;
}

function setDaemon(ws, daemon) {
  ws.env.NX_DAEMON = String(daemon === 'on');
  onTestFinished(() => ws.nx(['daemon', '--stop']));
}

test.each(['off', 'on'])(
  'the graph of 500 projects with 10 backlogs takes at most 1.3 times as long, daemon %s',
  async (daemon) => {
    const [ws, bare] = [manyProjects(500, 10), manyProjects(500, 10)];
    bare.write({ 'nx.json': { ...bare.json('nx.json'), plugins: [] } });
    let edits = 0;
    const graphOf = (side) => {
      setDaemon(side, daemon);
      return async () => {
        // Or the daemon would only hand over the graph that it has.
        side.write({ 'many/p0/specs/feature.md': `# Edit ${++edits}\n` });
        expect((await side.nx(['show', 'projects'])).output).toContain('p499');
      };
    };
    const ratio = await compare(`Graph of 500 projects, daemon ${daemon}`, {
      'with the plugin': graphOf(ws),
      without: graphOf(bare),
    });
    for (const [target, count] of Object.entries({ build: 500, verify: 500, control: 500, status: 500, plan: 10 })) {
      const { output } = await ws.nx(['show', 'projects', '--json', '--projects=p*', `--with-target=ralph-${target}`]);
      expect(JSON.parse(output), target).toHaveLength(count);
    }
    expect(ratio).toBeLessThanOrEqual(1.3);
  },
);

test('ralph-verify on 100 unchanged projects takes at most twice as long as a cached no-op', async () => {
  const ws = manyProjects(100);
  await hitsOf(ws, 'run-many -t ralph-verify,idle -p p*');
  const hits = (target) => async () => expect(await hitsOf(ws, `run-many -t ${target} -p p*`)).toHaveLength(100);
  for (const daemon of ['off', 'on']) {
    setDaemon(ws, daemon);
    const sides = { 'ralph-verify': hits('ralph-verify'), 'no-op': hits('idle') };
    expect.soft(await compare(`100 cache hits, daemon ${daemon}`, sides)).toBeLessThanOrEqual(2);
  }
});
