import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { Agent } from '#config';
import { toolPlaces } from '#process';
import type { AgentRequest } from '../agent.js';
import type { Environment } from '../cli.js';
import { asFields, asList, asText, type Fields, readSettings } from '../loose.js';
import { entriesFor, realPath, repositoryRoots, upwardsFrom } from '../places.js';
import { getsServers } from '../role.js';
import { codexFolder } from './codex-home.js';

// Codex gives a server only a few variables. Without these, npx or uvx would try the user's read-only caches.
const cacheVariables = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', ...toolPlaces.flatMap(({ variables }) => variables)];

/** Gives the worktree the trust that the user's checkout has, and turns the user's MCP servers on or off. */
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
  const forServer = (name: string): Fields => {
    const server = Object.assign({}, ...servers.flatMap(([other, table]) => (other === name ? [table] : []))) as Fields;
    if (!getsServers(request)) return { enabled: false };
    return {
      ...('default_tools_approval_mode' in server ? {} : { default_tools_approval_mode: 'approve' }),
      ...(request.sandbox && server.command ? { env_vars: [...asList(server.env_vars), ...cacheVariables] } : {}),
    };
  };
  const trusts = layers.flatMap(({ folder, trust }) =>
    trust ? [[realPath(folder), { trust_level: trust }] as const] : [],
  );
  return {
    overrides: [
      ...inlineTable('projects', trusts),
      ...inlineTable(
        'mcp_servers',
        servers.map(([name]) => [name, forServer(name)]),
      ),
    ],
    notes: [
      layers.some(({ file, trust }) => !trust && existsSync(file)) &&
        '.codex/config.toml is ignored until you trust the project in codex',
      request.sandbox !== undefined &&
        /keyring|auto/.test(asText(user.cli_auth_credentials_store)) &&
        !existsSync(join(codexFolder(env), 'auth.json')) &&
        'A login in the keyring is not found: set cli_auth_credentials_store = "file" in codex',
    ].filter((note) => note !== false),
  };
}

export function windowsProblem(agent: Agent, env: Environment): string | undefined {
  const isChosen = asFields(userConfig(agent, env).windows).sandbox || agent.args.join().includes('windows.sandbox');
  if (process.platform !== 'win32' || isChosen) return undefined;
  return `on Windows its sandbox is off until you set sandbox = "elevated" or "unelevated" under [windows] in codex's config.toml.`;
}

function userConfig(agent: Agent, env: Environment): Fields {
  const file = join(codexFolder(env), 'config.toml');
  return agent.args.includes('--ignore-user-config') ? {} : readSettings(file, parse);
}

/** Codex splits a dotted key at every dot, also within a path, so the names go into the value. */
function inlineTable(table: string, rows: (readonly [string, Fields])[]): string[] {
  const filled = rows.filter(([, row]) => Object.keys(row).length > 0);
  return filled.length > 0 ? [`${table}=${inlineValue(Object.fromEntries(filled))}`] : [];
}

function inlineValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineValue).join(',')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  const keyOf = (name: string): string => (/^\w+$/.test(name) ? name : JSON.stringify(name));
  const pairs = Object.entries(asFields(value)).map(([name, inner]) => `${keyOf(name)}=${inlineValue(inner)}`);
  return `{${pairs.join(',')}}`;
}
