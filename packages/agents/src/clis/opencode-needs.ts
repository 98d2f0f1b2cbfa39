import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { homeOf } from '#process';
import type { AgentRequest } from '../agent.js';
import type { Needs } from '../cli.js';
import { asFields, asList, asText, type Fields, readCommentedSettings, readSettings } from '../loose.js';
import { aws, googleCloud } from '../needs/clouds.js';
import { allOf, referencesIn, valuesOf } from '../needs/needs.js';
import { repositoryRoots } from '../places.js';
import { getsServers } from '../role.js';
import { opencodeFolder } from './opencode-home.js';

/** The keys that are not called PROVIDER_API_KEY, for a machine on which opencode has not yet saved its catalogue. */
const otherKeys: Record<string, string[] | undefined> = {
  google: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
  azure: ['AZURE_RESOURCE_NAME'],
  anthropic: ['ANTHROPIC_BASE_URL'],
  openai: ['OPENAI_BASE_URL'],
  'github-copilot': ['GITHUB_TOKEN'],
  huggingface: ['HF_TOKEN'],
  vercel: ['AI_GATEWAY_API_KEY'],
  togetherai: ['TOGETHER_API_KEY'],
  moonshotai: ['MOONSHOT_API_KEY'],
  'fireworks-ai': ['FIREWORKS_API_KEY'],
  zai: ['ZHIPU_API_KEY'],
};

export function needs(request: AgentRequest): Needs {
  const { env } = request;
  const configs = configsOf(request);
  const catalogue = readSettings(env.OPENCODE_MODELS_PATH ?? join(opencodeFolder('CACHE', env), 'models.json'));
  const ofProvider = (name: string): Needs => {
    const tables = [catalogue, ...configs.map(({ provider }) => asFields(provider))].map((all) => asFields(all[name]));
    const key = `${name.replace(/\W/g, '_').toUpperCase()}_API_KEY`;
    return allOf(
      { variables: [key, ...(otherKeys[name] ?? []), ...tables.flatMap((table) => asList(table.env).map(asText))] },
      name === 'amazon-bedrock' && aws(env),
      name.startsWith('google-vertex') && googleCloud(env),
    );
  };
  const settings = configs.map(({ provider, model, mcp }) => [provider, model, getsServers(request) && mcp]);
  const files = [...JSON.stringify(settings).matchAll(/\{file:(~?\/[^}]+)\}/g)].map(([, path = '']) =>
    path.replace(/^~/, () => homeOf(env)),
  );
  return allOf(
    { variables: ['OPENCODE_*'], read: [opencodeFolder('CONFIG', env), ...files] },
    referencesIn(settings),
    ...providersOf(request, configs).map(ofProvider),
  );
}

function configsOf(request: AgentRequest): Fields[] {
  const { env, checkout } = request;
  const projects = [checkout, ...repositoryRoots(request)].flatMap((folder) => [folder, join(folder, '.opencode')]);
  const folders = [
    opencodeFolder('CONFIG', env),
    join(homeOf(env), '.opencode'),
    env.OPENCODE_CONFIG_DIR || [],
    projects,
  ];
  const names = ['opencode.json', 'opencode.jsonc'];
  const files = [
    join(opencodeFolder('CONFIG', env), 'config.json'),
    ...folders.flat().flatMap((folder) => names.map((name) => resolve(checkout, folder, name))),
    ...(env.OPENCODE_CONFIG ? [resolve(checkout, env.OPENCODE_CONFIG)] : []),
  ];
  return [...files.map(readCommentedSettings), asFields(parse(env.OPENCODE_CONFIG_CONTENT ?? ''))];
}

/** Those of the models that the user has chosen. With none chosen, opencode takes a provider whose key it finds. */
function providersOf({ agent, env }: AgentRequest, configs: Fields[]): string[] {
  const holders = configs.flatMap((config) => [config, ...Object.values(asFields(config.agent)).map(asFields)]);
  const models = [
    agent.model,
    ...valuesOf(agent.args, '--model', '-m'),
    ...holders.flatMap((one) => [one.model, one.small_model]),
  ];
  const chosen = models.flatMap((model) => /^([\w.-]+)\//.exec(asText(model))?.[1] ?? []);
  if (chosen.length > 0) return chosen;
  const [recent] = asList(readSettings(join(opencodeFolder('STATE', env), 'model.json')).recent);
  const configured = configs.flatMap(({ provider }) => Object.keys(asFields(provider)));
  return recent
    ? [asText(asFields(recent).providerID)]
    : ['anthropic', 'openai', 'google', 'openrouter', ...configured];
}
