import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { AgentRequest } from '../agent.js';
import { asFields, asText, type Fields, readSettings } from '../loose.js';
import { entriesFor, homeOf, realPath, repositoryRoots, upwardsFrom } from '../places.js';

/** Gives the worktree the trust that the user's checkout has, and permits a coder the tools of the user's MCP servers. */
export function carryOver(request: AgentRequest): { overrides: string[]; notes: string[] } {
  const { agent, env, checkout, cwd, worktreeRoot } = request;
  const userFile = join(env.CODEX_HOME || join(homeOf(env), '.codex'), 'config.toml');
  const user = agent.args.includes('--ignore-user-config') ? {} : readSettings(userFile, parse);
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
      // Servers run outside the sandbox, so they could write for a planner.
      ...(request.role === 'coder'
        ? inlineTable('mcp_servers', 'default_tools_approval_mode', Object.fromEntries(approvals))
        : inlineTable('mcp_servers', 'enabled', Object.fromEntries(servers.map(([name]) => [name, false])))),
    ],
    notes: layers.some(({ file, trust }) => !trust && existsSync(file))
      ? ['.codex/config.toml is ignored until you trust the project in codex']
      : [],
  };
}

/** Codex splits a dotted key at every dot, also within a path, so the names go into the value. */
function inlineTable(table: string, key: string, values: Fields): string[] {
  const rows = Object.entries(values).map(
    ([name, value]) => `${JSON.stringify(name)}={${key}=${JSON.stringify(value)}}`,
  );
  return rows.length > 0 ? [`${table}={${rows.join(',')}}`] : [];
}
