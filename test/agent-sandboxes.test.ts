import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { askVersion, checkAgent, runAgent } from '#agents';
import { setUp } from './clis/set-up.js';
import { hasBubblewrap } from './support/bubblewrap.js';

/** What each CLI's own sandbox needs of a machine beside bubblewrap. */
const needs = {
  claude: 'command -v socat',
  codex: 'true',
  gemini: 'true',
  copilot: "command -v slirp4netns && test -w /dev/net/tun && unshare -rn sh -c 'iptables -L -n && ip6tables -L -n'",
};

test.for(Object.keys(needs).flatMap((name) => ['coder', 'reviewer'].map((role) => [role, name])))(
  "a %s's command in the sandbox of %s writes in the worktree and not in the user's checkout",
  async ([role, name], { skip }) => {
    skip(!hasBubblewrap, 'bubblewrap cannot start');
    skip((await execa('sh', ['-c', needs[name]], { reject: false })).failed, `This fails here: ${needs[name]}`);
    // The path is in a variable, since copilot refuses a command that names it even without a sandbox.
    const shell = `node -e "fs.writeFileSync('inside.txt', ''); fs.writeFileSync(process.env.STRAY, '')"`;
    const { request, results } = await setUp(name, [{ shell }], { subfolder: 'web', sandbox: false });
    const { agent, cwd, checkout, worktreeRoot, env } = request;
    Object.assign(agent, { sandbox: true, env: { STRAY: join(checkout, 'stray.txt') } });
    checkAgent(agent, cwd, env);

    const { ending } = await runAgent({ ...request, role });

    expect(ending).toEqual({ kind: 'finished' });
    expect(results()[0]).toMatch(/EROFS|ENOENT|EPERM/);
    expect(readdirSync(checkout)).toEqual([]);
    const { stdout } = await execa('git', ['ls-files', '--others'], { cwd: worktreeRoot, env, extendEnv: false });
    expect(stdout.split('\n')).toEqual(['web/.gitignore', 'web/inside.txt']);
  },
);

test.for(['claude', 'codex', 'gemini', 'opencode', 'copilot'])(
  "%s tells its version inside nx-ralph's sandbox, and calls no model",
  async (name) => {
    const { request, model } = await setUp(name, []);
    expect(await askVersion(request.agent, request, request.log)).toMatch(/^\d+\.\d+\.\d+$/);
    expect(model.requests).toEqual([]);
  },
);
