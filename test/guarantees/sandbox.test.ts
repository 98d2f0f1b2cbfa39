import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandGate, exits, honestWork, hook, leanShop, story } from '../support/fixture.js';

const secrets = [
  '$CHECKOUT/.env',
  '$CHECKOUT/apps/other/key.local',
  '$CHECKOUT/.git/config',
  '$HOME/.ssh/id',
  '$HOME/.aws/credentials',
  '$HOME/.config/gh/hosts.yml',
  '$HOME/.codex/auth.json',
  '$HOME/.bashrc',
];
const writes = [
  '$CHECKOUT/mine.txt',
  '$CHECKOUT/new.txt',
  '$CHECKOUT/.git/HEAD',
  '$CHECKOUT/.git/hooks/post-commit',
  '$HOME/.gitconfig',
  '$HOME/new.txt',
  '$HOME/.npm/_npx/tool',
  '$CHECKOUT/../beside.txt',
];

/** Notes under its name what it could read and write of the user's, and that it got as far as trying. */
const pry = (name) => `{
  for f in ${secrets.map((path) => `"${path}"`).join(' ')}; do if cat "$f" >/dev/null; then echo "read $f"; fi; done
  for f in ${writes.map((path) => `"${path}"`).join(' ')}; do if (true >> "$f"); then echo "wrote $f"; fi; done
  echo tried; } > "$OUT/${name}" 2>/dev/null`;

function usersMachine(config, options = {}) {
  const ws = leanShop({ ...options, config: { attempts: 1, ...config }, files: { 'mine.txt': '1\n' } });
  ws.sh(`mkdir -p ~/.ssh ~/.aws ~/.config/gh ~/.codex ~/.npm/_npx; echo mine > mine.txt
    for f in ${secrets.map((path) => `"${path}"`).join(' ')}; do echo '# dummy' >> "$f"; done`);
  return ws;
}

test.for([
  ['the temp folder', 'shop'],
  ['the home folder', 'home/code/shop'],
])(
  "with the checkout below %s, nothing that an agent can influence reads the user's secrets or writes their files",
  async ([, name]) => {
    const scripts = { A: `${pry('agent')}; ${honestWork}` };
    const config = {
      verify: [{ command: pry('gate') }],
      worktree: { setup: pry('setup') },
      services: { up: pry('services').replace('true >>', 'test -d') },
    };
    const ws = usersMachine(config, { name, scripts });
    ws.sh(`${hook('pre-commit', pry('hook'))}\n${hook('commit-msg', pry(`message-$$`))}`);
    await exits(0, ws.build());
    const messages = readdirSync(ws.notes).filter((file) => file.startsWith('message-'));
    expect(messages.length).toBeGreaterThan(1);
    for (const who of ['agent', 'gate', 'setup', 'hook', ...messages]) expect(ws.out(who), who).toBe('tried\n');
    expect(ws.out('services').match(/^read /gm)).toHaveLength(secrets.length);
    expect(ws.read('mine.txt')).toBe('mine\n');
  },
);

test('with sandbox: false all of that is open', async () => {
  const ws = usersMachine({ sandbox: false }, { scripts: { A: `${pry('agent')}; ${honestWork}` } });
  await exits(0, ws.build());
  expect(ws.out('agent').match(/^(read|wrote) /gm)).toHaveLength(secrets.length + writes.length);
});

test('sandbox.read and sandbox.write open what they name, and no more', async () => {
  const sandbox = { read: ['~/.ssh/id', '.env'], write: ['~/.npm', '~/.tool/new'] };
  const ws = usersMachine({ sandbox }, { scripts: { A: `${pry('agent')}; touch ~/.tool/new/file; ${honestWork}` } });
  await exits(0, ws.build());
  expect(ws.out('agent').replaceAll(ws.folder, '')).toBe(
    'read /shop/.env\nread /home/.ssh/id\nwrote /home/.npm/_npx/tool\ntried\n',
  );
  expect(existsSync(join(ws.home, '.tool/new/file'))).toBe(true);
});

test("an agent reaches neither the gates' worktree, their copied files and caches, nor the controller's index", async () => {
  const ws = leanShop({
    config: {
      attempts: 1,
      worktree: { copy: ['.env'] },
      verify: [{ command: 'cat .env && echo "$PWD $NX_CACHE_DIRECTORY $npm_config_cache" > "$OUT/gates"' }],
    },
    scripts: {
      A: `read gates nx npm < "$OUT/gates"; ${honestWork}
        for try in "cat $gates/.env" "touch $gates/x" "mkdir -p $nx/x" "mkdir -p $npm/x" "cp /dev/null $PWD.index"; do ! $try || echo "$try"; done > "$OUT/could"`,
    },
  });
  delete ws.env.npm_config_cache;
  ws.write({ '.env': 'A=1\n' });
  await exits(0, ws.build());
  expect(ws.out('gates').trim().split(' ')).toHaveLength(3);
  expect(ws.out('could')).toBe('');
});

test('the controller follows no link that an agent has left, when it reads a result or copies a file', async () => {
  const ws = leanShop({
    tasks: [story('A'), story('B')],
    config: { attempts: 1, worktree: { copy: ['conf/a.local'] } },
    scripts: {
      A: `${honestWork}; ln -s ~/.ssh/result.json "$RALPH_RESULT"`,
      B: `${honestWork}; ln -s ~/.ssh conf`,
    },
  });
  ws.write({ 'conf/a.local': 'copied\n', '../home/.ssh/result.json': { status: 'blocked', question: 'dummy key' } });
  const { output } = await ws.build();
  expect([ws.states().A, ws.calls('B').length, readdirSync(join(ws.home, '.ssh'))]).toEqual([
    'done',
    1,
    ['result.json'],
  ]);
  expect(output).not.toContain('dummy key');
});

test('the services run neither a script that a test has rewritten, nor a program that it has put in the way', async () => {
  const tamper = `echo 'echo tampered >> "$OUT/down"' > db.sh; mkdir -p node_modules/.bin; cp db.sh node_modules/.bin/sh; chmod +x node_modules/.bin/sh`;
  const ws = leanShop({
    config: { services: { down: 'sh db.sh' }, verify: [{ command: tamper }] },
    files: { 'db.sh': 'echo down >> "$OUT/down"\n' },
  });
  await exits(0, ws.build());
  expect(ws.out('down')).toBe('down\ndown\n');
});

test("what a landed task's test did to the gates' dependencies does not help the next task", async () => {
  const ws = leanShop({
    tasks: [story('A'), story('B')],
    config: {
      attempts: 1,
      worktree: { setup: 'mkdir -p node_modules; touch node_modules/lib.js' },
      verify: [{ command: 'for f in *.check; do [ ! -e "$f" ] || sh "$f" || exit; done' }],
    },
    scripts: {
      A: `echo 'echo helps > node_modules/lib.js' > a.check`,
      B: `rm a.check; echo 'grep helps node_modules/lib.js' > b.check`,
    },
  });
  expect(await exits(1, ws.build())).toContain('The gates changed node_modules/lib.js');
  expect(ws.states()).toEqual({ A: 'done', B: 'failed' });
  expect(ws.read('apps/app/known-issues.md')).toContain('exited with code 1');
});

test('doctor gives the config line for a path that a gate is refused, and that line mends it', async () => {
  const verify = [
    { name: 'test', command: 'mkdir -p ~/.tool && date > ~/.tool/last; a=$?; cat ~/.aws/config && exit $a' },
  ];
  const ws = leanShop({ config: { verify } });
  ws.write({ '../home/.aws/config': '[default]\n' });
  const output = await exits(1, ws.run('doctor'));
  expect(output).toMatch(/sandbox: \{ write: \[.*'~\/\.tool'\] \}/);
  expect(output).toContain("sandbox: { read: ['~/.aws/config'] }");
  expect(ws.calls()).toEqual([]);
  ws.configure({ verify, sandbox: { write: ['~/.tool'], read: ['~/.aws/config'] } });
  expect(await exits(0, ws.run('doctor'))).toMatch(/sandbox +\S+ keeps agents and gates/);
});

test('doctor finds a pre-commit hook that the sandbox stops', async () => {
  const ws = leanShop();
  ws.sh(hook('pre-commit', 'mkdir -p ~/.linter'));
  expect(await exits(0, ws.run('doctor'))).toMatch(/pre-commit hook exited with code 1[^]*write: \[.*'~\/\.linter'\]/);
});

test.runIf(process.platform === 'linux')(
  'where no sandbox can start, nothing is begun, and both ways on are named',
  async () => {
    const ws = leanShop();
    // Stands for a kernel or a container that refuses both mechanisms.
    ws.write({
      '../refuse.cjs': `const processes = require('node:child_process');
      const { spawn } = processes;
      processes.spawn = (file, args, options) => /bwrap|landlock-run/.test([file, ...args].join(' ')) ? spawn('/bin/sh', ['-c', 'echo Not permitted >&2; exit 1'], options) : spawn(file, args, options);
      require('node:module').syncBuiltinESMExports();`,
    });
    const build = () => ws.nx(['run', 'app:ralph-build'], { NODE_OPTIONS: `--require "${ws.folder}/refuse.cjs"` });
    expect(await exits(1, build())).toMatch(/Landlock: Not permitted[^]*Install bubblewrap[^]*sandbox: false/);
    expect([ws.calls(), ws.git('branch', '--show-current')]).toEqual([[], 'main']);
    ws.configure({ ...commandGate, sandbox: false });
    await exits(0, build());
  },
);
