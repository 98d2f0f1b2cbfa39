import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { AgentRequest } from '../agent.js';
import type { Needs } from '../cli.js';
import { asFields, asList, asText, type Fields, readSettings } from '../loose.js';
import { aws } from '../needs/clouds.js';
import { allOf, valuesOf } from '../needs/needs.js';
import { repositoryRoots } from '../places.js';
import { getsServers } from '../role.js';
import { codexFolder } from './codex-home.js';

export function needs(request: AgentRequest): Needs {
  const { agent, env, checkout } = request;
  const profiles = valuesOf(agent.args, '--profile', '-p').map((name) => `${name}.config.toml`);
  const layers = [
    '/etc/codex/config.toml',
    ...['config.toml', ...profiles].map((name) => join(codexFolder(env), name)),
    ...[...repositoryRoots(request), checkout].map((folder) => join(folder, '.codex/config.toml')),
  ]
    .map((file) => readSettings(file, parse))
    .concat(valuesOf(agent.args, '--config', '-c').map(parseOverride));
  const provider = layers.map(({ model_provider: name }) => asText(name)).findLast(Boolean) ?? 'openai';
  const providers = layers.map(({ model_providers: all }) => asFields(all)[provider]);
  const servers = layers.flatMap(({ mcp_servers: all }) => Object.values(asFields(all)));
  return allOf(
    { variables: ['CODEX_*', 'RUST_LOG', ...providers.flatMap(namedIn)] },
    provider === 'openai' && { variables: ['OPENAI_*'] },
    provider.includes('bedrock') && aws(env),
    getsServers(request) && { variables: servers.flatMap(namedIn) },
  );
}

/** The variables that a provider's or a server's table names. */
function namedIn(table: unknown): string[] {
  const { env_key: key, bearer_token_env_var: token, env_http_headers: headers, env_vars: listed } = asFields(table);
  const names = asList(listed).map((entry) => asFields(entry).name ?? entry);
  return [key, token, ...Object.values(asFields(headers)), ...names].map(asText);
}

/** Codex takes a value that is not TOML for a string. */
function parseOverride(override: string): Fields {
  for (const text of [override, override.replace(/=(.*)/s, (_, value) => `=${JSON.stringify(value)}`)]) {
    try {
      return parse(text);
    } catch {
      continue;
    }
  }
  return {};
}
