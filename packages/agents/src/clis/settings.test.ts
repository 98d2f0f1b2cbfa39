import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { agentRequest, put } from '../../../../test/clis/agent-request.js';
import { claude } from './claude.js';
import { carryOver as forClaude } from './claude-settings.js';
import { codex } from './codex.js';
import { carryOver as forCodex } from './codex-settings.js';

describe('claude', () => {
  test('keeps the secrets of a local server off its command line, in a private file', () => {
    const request = agentRequest({ name: 'claude' });
    request.env.CLAUDE_CONFIG_DIR = join(request.folder, 'config');
    const project = { mcpServers: { 'my.db': { command: 'db', env: { TOKEN: 'hush' } } } };
    put(request.env.CLAUDE_CONFIG_DIR, '.claude.json', { projects: { [request.checkout]: project } });
    const { args } = claude.launch(request, request.folder);
    expect(args).toContain('mcp__my_db');
    expect(args.join(' ')).not.toContain('hush');
    expect(statSync(args[args.indexOf('--mcp-config') + 1]).mode & 0o077).toBe(0);
  });

  test('lets a repository approve its own servers only once the user trusts it', () => {
    const request = agentRequest({ name: 'claude' });
    put(request.cwd, '.mcp.json', { mcpServers: { db: {} } });
    put(request.checkout, '.claude/settings.json', { enableAllProjectMcpServers: true });
    expect(forClaude(request).settings.disabledMcpjsonServers).toEqual(['db']);
    put(request.home, '.claude.json', { projects: { [request.checkout]: { hasTrustDialogAccepted: true } } });
    expect(forClaude(request).settings.disabledMcpjsonServers).toEqual([]);
  });

  test('takes an approval from the settings in agent.args', () => {
    const args = ['--settings={"enableAllProjectMcpServers":true}', '--effort', 'low'];
    const request = agentRequest({ name: 'claude', args });
    put(request.cwd, '.mcp.json', { mcpServers: { db: {} } });
    expect(forClaude(request)).toMatchObject({ allowedServers: ['mcp__db'], otherArgs: ['--effort', 'low'] });
  });

  test('starts without servers when the settings are broken', () => {
    const request = agentRequest({ name: 'claude' });
    put(request.home, '.claude.json', '{"mcpServers":');
    put(request.cwd, '.mcp.json', 'null');
    expect(forClaude(request)).toMatchObject({ allowedServers: [], localServers: {} });
  });
});

describe('codex', () => {
  test('has the trust of the main checkout when the user works in a linked worktree', () => {
    const request = agentRequest({ name: 'codex' });
    const main = join(request.folder, 'main');
    put(main, '.git/worktrees/shop/commondir', '../..\n');
    put(request.checkout, '.git', `gitdir: ${join(main, '.git/worktrees/shop')}\n`);
    put(request.home, '.codex/config.toml', stringify({ projects: { [main]: { trust_level: 'trusted' } } }));
    expect(forCodex(request).overrides).toEqual([`projects={"${request.cwd}"={trust_level="trusted"}}`]);
  });

  test("keeps the user's distrust of a project, and their own approval mode for a server", () => {
    const request = agentRequest({ name: 'codex' });
    const config = {
      projects: { [request.checkout]: { trust_level: 'untrusted' } },
      mcp_servers: { mail: { command: 'mail', default_tools_approval_mode: 'prompt' } },
    };
    put(request.home, '.codex/config.toml', stringify(config));
    put(request.cwd, '.codex/config.toml', stringify({ mcp_servers: { db: { command: 'db' } } }));
    expect(forCodex(request).overrides).toEqual([`projects={"${request.cwd}"={trust_level="untrusted"}}`]);
  });

  test("may write to the caches of the workspace's package managers, and stays with pnpm's store", () => {
    const request = agentRequest({ name: 'codex' });
    const { home, cwd } = request;
    request.env.XDG_CACHE_HOME = join(home, 'caches');
    put(home, '.npmrc', 'cache=~/my-npm\n');
    put(cwd, 'node_modules/.modules.yaml', `storeDir: ${home}/store/v10\n`);
    put(cwd, 'yarn.lock', '__metadata:\n  version: 8\n');
    const { args, env } = codex.launch(request, request.folder);
    const writable = args.filter((_, index) => args[index - 1] === '--add-dir');
    expect(writable).toEqual(['my-npm', 'store/v10', 'caches/pnpm', '.yarn/berry'].map((path) => join(home, path)));
    expect(writable.every(existsSync)).toBe(true);
    expect(env.npm_config_store_dir).toBe(join(home, 'store'));
  });
});
