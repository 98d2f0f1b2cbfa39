import { join, resolve } from 'node:path';
import { homeOf } from '#process';
import type { AgentRequest } from '../agent.js';
import type { Needs } from '../cli.js';
import { asFields, asList, asText, type Fields, objectsOn, readSettings } from '../loose.js';
import { aws, azure, googleCloud } from '../needs/clouds.js';
import { allOf, isOn, referencesIn, valuesOf } from '../needs/needs.js';
import { entriesFor, repositoryRoots, upwardsFrom } from '../places.js';
import { getsServers } from '../role.js';
import { configFolder, stateFile } from './claude-home.js';

// https://code.claude.com/docs/en/env-vars
const own = ['ANTHROPIC_*', 'CLAUDE_*', 'DISABLE_*', 'ENABLE_TOOL_SEARCH', 'USE_BUILTIN_RIPGREP', 'API_TIMEOUT_MS'];
const limits = ['BASH_DEFAULT_*', 'BASH_MAX_*', 'MAX_THINKING_TOKENS', 'MAX_MCP_*', 'MCP_TIMEOUT', 'MCP_TOOL_TIMEOUT'];
const managed = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'];

export function needs(request: AgentRequest): Needs {
  const { agent, env, checkout } = request;
  const folders = [checkout, ...repositoryRoots(request)];
  const given = (flag: string): Fields[] =>
    valuesOf(agent.args, flag).map((value) => objectsOn(value)[0] ?? readSettings(resolve(checkout, value)));
  const settings = [
    join(configFolder(env), 'settings.json'),
    ...folders.flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    ),
    ...managed.map((folder) => join(folder, 'managed-settings.json')),
  ]
    .map((file) => readSettings(file))
    .concat(given('--settings'));
  const state = readSettings(stateFile(env));
  const chosen = [state, ...settings].reduce((all, one) => ({ ...all, ...asFields(one.env) }), env) as typeof env;
  const uses = (provider: string): boolean => isOn(chosen[`CLAUDE_CODE_USE_${provider}`]);
  const servers = [
    ...[state, ...entriesFor(state.projects, folders), ...given('--mcp-config')].map(({ mcpServers }) => mcpServers),
    ...upwardsFrom(checkout).map((folder) => readSettings(join(folder, '.mcp.json'))),
    ...pluginFolders(request).flatMap((folder) => [
      readSettings(join(folder, '.mcp.json')),
      readSettings(join(folder, '.claude-plugin/plugin.json')).mcpServers,
    ]),
  ];
  const profiles = env.ANTHROPIC_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'anthropic');
  return allOf(
    { variables: [...own, ...limits], read: [profiles] },
    (uses('BEDROCK') || uses('ANTHROPIC_AWS')) && aws(chosen),
    uses('VERTEX') && googleCloud(chosen),
    uses('FOUNDRY') && azure(chosen),
    referencesIn(settings.map(({ apiKeyHelper }) => apiKeyHelper)),
    getsServers(request) && referencesIn(servers),
  );
}

function pluginFolders({ agent, env, checkout }: AgentRequest): string[] {
  const { plugins } = readSettings(join(configFolder(env), 'plugins/installed_plugins.json'));
  const installed = Object.values(asFields(plugins)).flatMap(asList);
  return [
    ...installed.flatMap((plugin) => asText(asFields(plugin).installPath) || []),
    ...valuesOf(agent.args, '--plugin-dir').map((folder) => resolve(checkout, folder)),
  ];
}
