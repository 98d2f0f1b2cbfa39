import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { patchesBetween } from './patch.js';
import { openRepository } from './repository.js';

test('each patch belongs to its own file, whatever the files hold or become', async () => {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ralph-patch-')));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const commit = 'git add -A; git -c user.name=T -c user.email=t@localhost commit -qm x';
  const script = `git init -q; echo a > a-link; seq 50 > b-old; echo c > c-mode; echo e > e-gone; ${commit}
    rm a-link e-gone; ln -s z a-link; mv b-old 'b new'; chmod +x c-mode; : > d-empty
    printf 'x\\rdiff --git a/y b/y\\ndiff --git a/y b/y\\n' > f-text; seq 300000 > g-large; echo last > z
    printf '/*\\0*/ run();' > h-nul; printf '\\211PNG\\0' > i-png; echo 'j* -diff' > .git/info/attributes; echo seen > j; ${commit}`;
  execaSync('sh', ['-ec', script], { cwd, env: { PATH: process.env.PATH, HOME: cwd }, extendEnv: false });
  const patches = await patchesBetween(await openRepository(cwd), 'HEAD~', 'HEAD');
  expect(Object.fromEntries(patches.map(({ path, text }) => [path, text]))).toEqual({
    'a-link': expect.stringMatching(/deleted file[^]*new file mode 120000/),
    'b new': expect.stringContaining('rename from b-old'),
    'c-mode': expect.stringContaining('new mode 100755'),
    'd-empty': expect.stringContaining('b/d-empty'),
    'e-gone': expect.stringContaining('-e'),
    'f-text': expect.stringContaining('+diff --git a/y b/y'),
    'g-large': expect.stringContaining('Binary files'),
    'h-nul': expect.stringContaining('*/ run();'),
    'i-png': expect.stringContaining('Binary files'),
    j: expect.stringContaining('+seen'),
    z: expect.stringContaining('+last'),
  });
});
