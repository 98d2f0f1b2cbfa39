import { expect, test } from 'vitest';
import { breakCart, exits, honestWork, leanShop, shop, story } from '../support/fixture.js';

const unusualSettings = Object.entries({
  'status.showUntrackedFiles': 'no',
  'merge.autoStash': 'true',
  'merge.ff': 'false',
  'branch.ralph/app.mergeOptions': '--squash',
  'color.ui': 'always',
  'diff.noprefix': 'true',
  'diff.renames': 'copies',
  'diff.external': 'false',
  'log.showSignature': 'true',
  'commit.cleanup': 'scissors',
  'commit.verbose': 'true',
  'core.commentChar': 'f',
  'core.editor': 'false',
  'core.splitIndex': 'true',
  'core.untrackedCache': 'true',
  'core.ignoreStat': 'true',
  'core.abbrev': '20',
  'i18n.logOutputEncoding': 'UTF-16',
  'index.version': '4',
  'clean.requireForce': 'true',
}).map(([key, value]) => `git config --global ${key} ${value}`);

/** Gives a second checkout what git ignores in the first, and puts it in that one's place. */
const useInstead = (folder) => `mv node_modules package*.json ${folder}`;

// How the repository is made unusual, and what must hold after the run beside the landed commit.
const cases = {
  'a detached HEAD': { before: 'git switch -q --detach' },
  'a default branch named develop': { before: 'git branch -m develop' },
  'a linked worktree': {
    before: `git worktree add -q -b feature ../linked; ${useInstead('../linked')}`,
    root: '../linked',
    after: '[ "$(git branch --show-current)" = feature ]; [ ! -e "$CHECKOUT/apps/app/src/A.js" ]',
    branch: 'feature',
  },
  'a shallow clone': {
    before: `git commit -q --allow-empty -m two; git clone -q --depth 1 "file://$PWD" ../shallow; ${useInstead('../shallow')}`,
    root: '../shallow',
    agent: 'git log; git status',
    after: '[ "$(git rev-list --count HEAD)" = 2 ]; [ "$(git rev-parse origin/main)" = "$(git rev-parse main)" ]',
  },
  'a submodule that the gates need, with an edit of the user in it': {
    before: `git init -q ../parts; (cd ../parts; echo 1 > part; git add .; git commit -qm part)
      git -c protocol.file.allow=always submodule -q add ../parts vendor; git commit -qm vendor; echo mine > vendor/part`,
    agent: 'grep 1 vendor/part',
    gate: 'grep 1 vendor/part',
    after: 'grep mine vendor/part; git -C vendor checkout part',
  },
  'a sparse checkout': {
    before: 'git sparse-checkout set apps/app libs',
    agent: 'echo "// more" >> apps/other/src/shout.js',
    gate: 'test -e apps/other/package.json',
    after: '[ ! -e apps/other ]; git show HEAD:apps/other/src/shout.js | grep more',
  },
  'SHA-256 object names': {
    before: 'rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm start',
  },
  'unusual git settings and a global ignore file': {
    before: `${unusualSettings.join('\n')}; mkdir -p ~/.config/git; echo '*.swp' > ~/.config/git/ignore`,
    agent: 'touch a.swp; echo "// more" >> apps/app/src/cart.js',
    after: '[ ! -e a.swp ]; grep more apps/app/src/cart.js; rm ~/.gitconfig',
  },
  'CRLF in the checkout and LF in the commits': {
    before: 'git config core.autocrlf true; git rm -rq --cached .; git reset -q --hard',
    after: `grep -q "$(printf 'true\\r')" apps/app/prd.json; ! git show HEAD:apps/app/prd.json | grep "$(printf '\\r')" || false`,
  },
};

test.each(Object.entries(cases))('a task lands with %s', async (_, entry) => {
  const { before, root = '.', agent = 'true', gate = 'true', after = 'true', branch = 'ralph/app' } = entry;
  const ws = leanShop({
    config: { attempts: 1, verify: [{ command: `${gate} && cd apps/app && node --test` }] },
    scripts: { A: `${agent}\n${honestWork}` },
  });
  ws.sh(before);
  ws.root = ws.sh(`cd ${root}; pwd`);
  await exits(0, root === '../linked' ? ws.nxBuild() : ws.build());
  ws.sh(after);
  expect([ws.landed(branch), ws.git('branch', '--show-current')]).toEqual([['A'], branch]);
  expect([ws.exists('apps/app/src/A.js'), ws.git('status', '--short')]).toEqual([true, '']);
});

test('a workspace in a subfolder of the repository is guarded and verified through Nx', async () => {
  const ws = shop({
    name: 'my repo/wëb site',
    commit: false,
    tasks: [story('A'), story('B')],
    files: { '../README.md': 'Top\n' },
    scripts: {
      A: [`${breakCart}; rm apps/app/src/cart.test.js`, `${honestWork}; echo More >> ../README.md`],
      B: [`sed -i.local s/hello/bye/ libs/lib/src/lib.js`, `git checkout libs; ${honestWork}`],
    },
  });
  ws.sh('cd ..; git init -q; git add -A; git commit -qm start');
  delete ws.env.NX_ISOLATE_PLUGINS;
  await exits(0, ws.build());
  expect(ws.calls('A')[1].prompt).toContain('- apps/app/src/cart.test.js ');
  expect(ws.calls('B')[1].prompt).toContain('other:test failed');
  expect([ws.landed(), ws.read('../README.md'), ws.git('status', '--short')]).toEqual([['A', 'B'], 'Top\nMore\n', '']);
});

test('an edit inside a submodule is refused, and kept in that submodule', async () => {
  const ws = leanShop({ scripts: { A: [`${honestWork}; echo 2 > vendor/part`, honestWork] } });
  ws.sh(cases['a submodule that the gates need, with an edit of the user in it'].before);
  await exits(0, ws.build());
  expect(ws.calls()[1].prompt).toContain('vendor is a submodule');
  expect([ws.git('-C', 'vendor', 'show', `${ws.savedRefs()[0]}:part`), ws.read('vendor/part')]).toEqual([
    '2',
    'mine\n',
  ]);
});
