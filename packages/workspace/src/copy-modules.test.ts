import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Supervisor } from '#process';
import { cloneWithCp } from './clone-files.js';
import { copyModules } from './copy-modules.js';

function folders() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'copy-modules-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (path) => join(root, path);
  const modules = ['a/cli.js', '.cache/x', 'a/node_modules/.vite/x', 'a/.cache/kept', '.package-lock.json', '-b/x'];
  const files = ['checkout/libs/ui/node_modules/c/x', 'worktree/libs/ui/index.js', 'outside/.package-lock.json'];
  for (const path of [...modules.map((name) => `checkout/node_modules/${name}`), ...files]) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), 'text');
  }
  mkdirSync(at('checkout/node_modules/.bin'));
  symlinkSync('../a/cli.js', at('checkout/node_modules/.bin/a'));
  symlinkSync(at('checkout/libs/ui'), at('checkout/node_modules/ui'));
  return at;
}

const likeCp = async (cwd, names, to) => !(await execa('cp', ['-R', '-P', '--', ...names, to], { cwd })).failed;

describe.each([
  ['file by file', async () => false],
  [
    "with the system's cp, which may not be able to clone",
    cloneWithCp({ supervisor: new Supervisor(), timeoutSeconds: 600 }),
  ],
  ['with a cp that clones', likeCp],
  ['with a cp that fails halfway', async (from, names, to) => !(await likeCp(from, names, to))],
])('node_modules copied %s', (_, clone) => {
  const copy = (at) => copyModules(at('checkout'), at('worktree'), ['.', 'libs/ui'], clone);

  test("has no caches, no hard links, and links that lead to the worktree's own files", async () => {
    const at = folders();
    await copy(at);
    expect(readdirSync(at('worktree/node_modules')).sort()).toEqual(['-b', '.bin', '.package-lock.json', 'a', 'ui']);
    expect(readdirSync(at('worktree/node_modules/a/node_modules'))).toEqual([]);
    expect(existsSync(at('worktree/node_modules/a/.cache/kept'))).toBe(true);
    expect(readFileSync(at('worktree/libs/ui/node_modules/c/x'), 'utf8')).toBe('text');
    expect(statSync(at('worktree/node_modules/a/cli.js')).nlink).toBe(1);
    expect(realpathSync(at('worktree/node_modules/.bin/a'))).toBe(at('worktree/node_modules/a/cli.js'));
    expect(realpathSync(at('worktree/node_modules/ui'))).toBe(at('worktree/libs/ui'));
    expect(existsSync(at('checkout/node_modules/a/node_modules/.vite/x'))).toBe(true);
  });

  test.each([
    ['worktree/node_modules', 'outside'],
    ['worktree/node_modules', 'outside/absent'],
    ['worktree/libs/ui', 'outside'],
    ['worktree', 'outside'],
  ])('is not written through a link at %s to %s', async (link, target) => {
    const at = folders();
    rmSync(at(link), { recursive: true, force: true });
    symlinkSync(at(target), at(link));
    utimesSync(at('outside/.package-lock.json'), 0, 0);
    await copy(at);
    expect(readdirSync(at('outside'))).toEqual(['.package-lock.json']);
    expect(statSync(at('outside/.package-lock.json')).mtimeMs).toBe(0);
  });
});
