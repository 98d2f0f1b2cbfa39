import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { Agent } from '#config';
import type { AgentRequest } from '../agent.js';
import type { Environment } from '../cli.js';
import { asFields, asText, type Fields, readSettings } from '../loose.js';
import { entriesFor, homeOf, realPath, repositoryRoots, upwardsFrom } from '../places.js';
import { mayAct } from '../role.js';

/** Gives the worktree the trust that the user's checkout has, and permits an agent that may act the tools of the user's MCP servers. */
export function carryOver(request: AgentRequest): { overrides: string[]; notes: string[] } {
  const { agent, env, checkout, cwd, worktreeRoot } = request;
  const user = userConfig(agent, env);
  const roots = repositoryRoots(request);
  const trustOf = (folders: string[]): string | undefined =>
    entriesFor(user.projects, folders)
      .map((project) => asText(project.trust_level))
      .find(Boolean);
  const layers = upwardsFrom(cwd)
    .filter((folder) => folder.length >= worktreeRoot.length)
    .map((folder) => ({
      folder,
      file: join(folder, '.codex/config.toml'),
      trust: trustOf(folder === cwd ? [checkout, ...roots] : roots),
    }));

  // Only servers that codex loads may be named: it refuses to start on half a definition.
  const trusted = layers.filter(({ trust }) => trust === 'trusted').map(({ file }) => readSettings(file, parse));
  const servers = [user, ...trusted].flatMap((config) => Object.entries(asFields(config.mcp_servers)));
  const decided = servers.filter(([, server]) => 'default_tools_approval_mode' in asFields(server));
  const approvals = servers
    .filter(([name]) => !decided.some(([other]) => other === name))
    .map(([name]) => [name, 'approve'] as const);
  const trusts = layers.flatMap(({ folder, trust }) => (trust ? [[realPath(folder), trust] as const] : []));
  return {
    overrides: [
      ...inlineTable('projects', 'trust_level', Object.fromEntries(trusts)),
      // Servers run outside the sandbox, so they could write for an agent that only reads.
      ...(mayAct(request)
        ? inlineTable('mcp_servers', 'default_tools_approval_mode', Object.fromEntries(approvals))
        : inlineTable('mcp_servers', 'enabled', Object.fromEntries(servers.map(([name]) => [name, false])))),
    ],
    notes: layers.some(({ file, trust }) => !trust && existsSync(file))
      ? ['.codex/config.toml is ignored until you trust the project in codex']
      : [],
  };
}

export function windowsProblem(agent: Agent, env: Environment): string | undefined {
  const isChosen = asFields(userConfig(agent, env).windows).sandbox || agent.args.join().includes('windows.sandbox');
  if (process.platform !== 'win32' || isChosen) return undefined;
  return `on Windows its sandbox is off until you set sandbox = "elevated" or "unelevated" under [windows] in codex's config.toml.`;
}

function userConfig(agent: Agent, env: Environment): Fields {
  const file = join(env.CODEX_HOME || join(homeOf(env), '.codex'), 'config.toml');
  return agent.args.includes('--ignore-user-config') ? {} : readSettings(file, parse);
}

/** Codex splits a dotted key at every dot, also within a path, so the names go into the value. */
function inlineTable(table: string, key: string, values: Fields): string[] {
  const rows = Object.entries(values).map(
    ([name, value]) => `${JSON.stringify(name)}={${key}=${JSON.stringify(value)}}`,
  );
  return rows.length > 0 ? [`${table}={${rows.join(',')}}`] : [];
}
