import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { homeOf } from '#process';
import type { AgentRequest } from '../agent.js';
import type { Environment, Needs } from '../cli.js';
import { asFields, asList, asText, objectsOn, readCommentedSettings } from '../loose.js';
import { allOf, referencesIn, valuesOf } from '../needs/needs.js';
import { repositoryRoots } from '../places.js';
import { getsServers } from '../role.js';
import { copilotFolder } from './copilot-home.js';

export function needs(request: AgentRequest): Needs {
  const { agent, env, checkout } = request;
  const folders = [checkout, ...repositoryRoots(request)];
  const given = valuesOf(agent.args, '--additional-mcp-config');
  const files = [
    join(copilotFolder(env), 'mcp-config.json'),
    ...pluginFiles(env),
    ...folders.flatMap((folder) => ['.mcp.json', '.github/mcp.json'].map((name) => join(folder, name))),
    ...given.filter((value) => value.startsWith('@')).map((value) => resolve(checkout, value.slice(1))),
  ];
  return allOf(
    { variables: ['COPILOT_*', 'GH_HOST', 'USE_BUILTIN_RIPGREP', 'USE_TGREP*'] },
    githubLogin(env),
    referencesIn(env.COPILOT_PROVIDER_API_KEY_COMMAND),
    getsServers(request) && referencesIn(files.map(readCommentedSettings), given.flatMap(objectsOn)),
  );
}

/** A plugin from a marketplace in a local folder is not copied when it is installed. */
function pluginFiles(env: Environment): string[] {
  const { extraKnownMarketplaces, enabledPlugins } = readCommentedSettings(join(copilotFolder(env), 'settings.json'));
  const local = Object.entries(asFields(extraKnownMarketplaces)).flatMap(([market, entry]) => {
    const cwd = asText(asFields(asFields(entry).source).path);
    const files = cwd ? globSync(['*/.mcp.json', 'plugins/*/.mcp.json'], { cwd, absolute: true }) : [];
    return files.filter((file) => asFields(enabledPlugins)[`${basename(dirname(file))}@${market}`] === true);
  });
  return [...globSync('installed-plugins/*/*/.mcp.json', { cwd: copilotFolder(env), absolute: true }), ...local];
}

/** Only the first that copilot would use, in the order of `copilot help environment`. */
function githubLogin(env: Environment): Needs {
  if (env.COPILOT_PROVIDER_BASE_URL) return {};
  const token = ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'].find((name) => env[name]);
  if (token) return { variables: [token] };
  const config = readCommentedSettings(join(copilotFolder(env), 'config.json'));
  const keyring = { variables: ['DBUS_SESSION_BUS_ADDRESS'] };
  if (asList(config.loggedInUsers ?? config.logged_in_users).length > 0) return keyring;
  const gh = env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'gh');
  return allOf(keyring, { variables: ['GH_CONFIG_DIR'], read: [gh] });
}
