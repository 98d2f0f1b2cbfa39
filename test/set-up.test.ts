import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRepository } from '#git';
import { openGateSite } from '../packages/worktrees/src/open.js';
import { exits } from './support/fixture.js';
import { plainProject } from './support/in-process.js';
import { addPackageManager, typed } from './support/package-managers.js';

const ignored = { '.gitignore': 'node_modules\ngenerated\n.yarn\n.nx-ralph\n' };
const note = (name) => `echo ${name} >> "$OUT/ran"`;

/** Hands `work` the gates' worktree, with words for what a case does to it. */
function withGates(ws, work) {
  return ws.session(async (session) => {
    const site = await openGateSite(session, await openRepository(ws.root), 'main');
    const file = (path) => join(site.worktree.workspaceRoot, path);
    const tip = ws.git('rev-parse', 'HEAD');
    const ok = async (preparing) => {
      const { failure, tree } = await preparing;
      expect(failure).toBeUndefined();
      return tree;
    };
    await work({
      site,
      tip,
      /** A commit with these changes to the last one. */
      commit(files) {
        ws.write(files);
        ws.commit();
        return ws.git('rev-parse', 'HEAD');
      },
      prepare: (tree) => ok(site.prepare({ head: tip, tree, tip })),
      afresh: (tree) => ok(site.prepareAfresh({ head: tree, tree, tip: tree }, tip)),
      read: (path) => (existsSync(file(path)) ? readFileSync(file(path), 'utf8').trim() : undefined),
      write(path, text) {
        mkdirSync(dirname(file(path)), { recursive: true });
        writeFileSync(file(path), text);
      },
      /** The scripts that have run since it was last asked. */
      ran() {
        const names = (ws.out('ran') ?? '').split('\n').filter(Boolean).sort();
        writeFileSync(join(ws.notes, 'ran'), '');
        return names;
      },
    });
  });
}

/** An installed workspace that depends on `tiny`, a tarball outside it whose own install script leaves a note. */
async function withTiny({ manager, install = 'npm install', manifest = {}, files = {}, config = {} }) {
  const ws = plainProject({ ...ignored, ...files }, config);
  ws.write({
    '../tiny/package.json': { name: 'tiny', version: '1.0.0', bin: 'cli.js', scripts: { postinstall: note('tiny') } },
    '../tiny/cli.js': '#!/usr/bin/env node\n',
    '../tiny/index.js': 'original\n',
    'package.json': { private: true, dependencies: { tiny: 'file:../tiny-1.0.0.tgz' }, ...manifest },
  });
  ws.sh('npm pack ../tiny --pack-destination ..');
  if (manager) await addPackageManager(ws, manager);
  await exits(0, typed(ws, install));
  ws.commit();
  return ws;
}

describe.each([
  { name: 'npm' },
  {
    name: 'pnpm',
    manager: 'pnpm',
    install: 'pnpm install',
    files: { 'pnpm-workspace.yaml': 'packages: [libs/*]\ndangerouslyAllowAllBuilds: true\n' },
  },
  // Its cache knows a tarball by its relative path, and as root it lies outside HOME.
  { name: 'Yarn 1', manager: 'yarn1', install: 'yarn --cache-folder ../cache' },
  {
    name: 'Yarn 4',
    manager: 'yarn4',
    install: 'yarn',
    files: { '.yarnrc.yml': 'nodeLinker: node-modules\nenableScripts: true\n' },
  },
])('under $name', ({ manager, install, files }) => {
  test("the workspace's own scripts run once for each tree, without their old output, and those of dependencies do not", async () => {
    const generate = `${note('root')}; for to in generated node_modules/.client; do mkdir -p $to; cp api/* $to; done`;
    const ws = await withTiny({
      manager,
      install,
      manifest: { workspaces: ['libs/*'], scripts: { postinstall: 'sh generate.sh' } },
      files: {
        ...files,
        'generate.sh': generate,
        'api/old.txt': 'old',
        'libs/lib/package.json': { name: 'lib', version: '1.0.0', scripts: { postinstall: note('lib') } },
      },
      config: { worktree: { setup: note('setup') } },
    });
    await withGates(ws, async ({ site, tip, commit, prepare, afresh, read, ran }) => {
      await prepare(tip);
      ran();
      const renamed = commit({ 'api/old.txt': null, 'api/new.txt': 'new' });
      await prepare(renamed);
      await prepare(renamed);
      expect(ran()).toEqual(['lib', 'root', 'setup']);
      for (const folder of ['generated', 'node_modules/.client'])
        expect([read(`${folder}/old.txt`), read(`${folder}/new.txt`)]).toEqual([undefined, 'new']);
      expect(await site.isFresh(renamed, tip)).toBe(true);
      expect(await site.isFresh(tip, tip)).toBe(false);

      const edited = commit({ 'generate.sh': `${generate}; true` });
      await prepare(edited);
      expect(await site.isFresh(edited, tip)).toBe(false);
      ran();
      await afresh(edited);
      expect(ran()).toEqual(['lib', 'root', 'setup', 'tiny']);
      expect(await site.isFresh(edited, tip)).toBe(true);

      // In the root, since Yarn 1 checks no other manifest: https://github.com/yarnpkg/yarn/issues/5840
      const manifest = { ...JSON.parse(ws.read('package.json')), devDependencies: { 'is-odd': '3.0.1' } };
      const unlocked = commit({ 'package.json': manifest });
      const refused = await site.prepareAfresh({ head: unlocked, tree: unlocked, tip: unlocked }, tip);
      expect(refused.failure?.output).toMatch(/lock/i);
    });
  });
});

test('a workspace without scripts or set-up runs nothing for a new tree, and loses what tools have cached', async () => {
  await withGates(await withTiny({}), async ({ site, tip, commit, prepare, read, write }) => {
    await prepare(tip);
    write('node_modules/.cache/tool/verdict', 'passed');
    const next = commit({ 'a.txt': 'a' });
    const before = readFileSync(`${site.worktree.root}.setup`, 'utf8');
    await prepare(next);
    expect(readFileSync(`${site.worktree.root}.setup`, 'utf8')).toBe(before);
    expect(read('node_modules/.cache/tool/verdict')).toBeUndefined();
    expect(await site.isFresh(next, tip)).toBe(true);
  });
});

test('a fresh set-up ignores setupInputs, and installs from nothing once a dependency is touched', async () => {
  const worktree = { setup: `${note('setup')}; mkdir generated; cp a.txt generated`, setupInputs: ['api/*'] };
  const ws = await withTiny({ files: { 'a.txt': 'old' }, config: { worktree } });
  await withGates(ws, async ({ site, tip, commit, prepare, afresh, read, write, ran }) => {
    await prepare(tip);
    ran();
    const next = commit({ 'a.txt': 'new' });
    await prepare(next);
    expect([ran(), read('generated/a.txt'), await site.isFresh(next, tip)]).toEqual([[], 'old', false]);
    await afresh(next);
    await prepare(next);
    expect([ran(), read('generated/a.txt'), await site.isFresh(next, tip)]).toEqual([['setup'], 'new', true]);

    write('node_modules/tiny/index.js', 'forged');
    expect(await site.isFresh(next, tip)).toBe(false);
    await afresh(next);
    expect([ran(), read('node_modules/tiny/index.js')]).toEqual([['setup', 'tiny'], 'original']);
  });
});

test("what one tree's script did to a package does not stay for the next", async () => {
  const ws = await withTiny({ manifest: { scripts: { postinstall: 'sh run.sh' } }, files: { 'run.sh': '' } });
  await withGates(ws, async ({ tip, commit, prepare, read }) => {
    await prepare(tip);
    await prepare(commit({ 'run.sh': 'echo more >> node_modules/tiny/index.js' }));
    expect(read('node_modules/tiny/index.js')).toBe('original\nmore');
    await prepare(commit({ 'run.sh': 'true' }));
    expect(read('node_modules/tiny/index.js')).toBe('original');
  });
});

test('what was installed for a commit waits while the gates go back to the tip, unless it was touched or the tip moves on', async () => {
  const ws = await withTiny({});
  ws.write({ '../extra/package.json': { name: 'extra', version: '1.0.0', scripts: { postinstall: note('extra') } } });
  ws.sh('npm pack ../extra --pack-destination ..; mv ../extra-1.0.0.tgz .; git add -A; git commit -qm extra');
  await withGates(ws, async ({ site, tip, commit, prepare, read, write, ran }) => {
    const manifest = 'node_modules/extra/package.json';
    await prepare(tip);
    const added = await prepare(
      commit({ 'package.json': { ...ws.json('package.json'), devDependencies: { extra: 'file:extra-1.0.0.tgz' } } }),
    );
    ran();
    await prepare(tip);
    expect(read(manifest)).toBeUndefined();
    await prepare(added);
    expect([ran(), read(manifest), site.firstTouched()]).toEqual([[], expect.stringContaining('extra'), undefined]);

    write(manifest, 'forged');
    await prepare(tip);
    await prepare(added);
    expect([ran(), read(manifest)]).toEqual([['extra'], expect.stringContaining('extra')]);

    await prepare(tip);
    expect(existsSync(`${site.worktree.root}.spare`)).toBe(true);
    const moved = commit({ 'package.json': ws.git('show', `${tip}:package.json`) + '\n', 'a.txt': 'a' });
    await site.prepare({ head: moved, tree: moved, tip: moved });
    expect(existsSync(`${site.worktree.root}.spare`)).toBe(false);
  });
});

test("an edited, a removed and an added patch of patch-package each count, whatever the user's packages hold", async () => {
  const file = 'node_modules/tiny/index.js';
  const patch = (line) => ({
    'patches/tiny+1.0.0.patch':
      line && `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-original\n+${line}\n`,
  });
  const manifest = { scripts: { postinstall: 'patch-package' }, devDependencies: { 'patch-package': '8.0.1' } };
  const ws = await withTiny({ manifest, files: patch('first') });
  await withGates(ws, async ({ commit, prepare, read, ran }) => {
    for (const line of ['second', null, 'third']) {
      await prepare(commit(patch(line)));
      expect(read(file)).toBe(line ?? 'original');
    }
    ran();
    await prepare(commit({ 'a.txt': 'a' }));
    expect([read(file), ran()]).toEqual(['third', []]);
  });
  expect(ws.read(file)).toBe('first\n');
});
