import { join } from 'node:path';
import type { AgentRequest } from '../agent.js';
import type { Needs } from '../cli.js';
import { namesIn } from '../home/mirror.js';
import { asFields, asText, readCommentedSettings } from '../loose.js';
import { googleCloud } from '../needs/clouds.js';
import { allOf, isOn, referencesIn } from '../needs/needs.js';
import { getsServers } from '../role.js';
import { geminiFolder } from './gemini-home.js';

const own = [
  'GEMINI_*',
  'GOOGLE_API_KEY',
  'GOOGLE_GEMINI_*',
  'GOOGLE_GENAI_*',
  'GOOGLE_CLOUD_PROJECT*',
  'CODE_ASSIST_*',
];

export function needs(request: AgentRequest): Needs {
  const { env, checkout } = request;
  const extensions = join(geminiFolder(env), 'extensions');
  const settings = [
    ...[geminiFolder(env), join(checkout, '.gemini')].map((folder) => join(folder, 'settings.json')),
    ...namesIn(extensions).map((name) => join(extensions, name, 'gemini-extension.json')),
  ].map(readCommentedSettings);
  const login = settings
    .map(({ security }) => asText(asFields(asFields(security).auth).selectedType))
    .findLast(Boolean);
  const usesCloud = isOn(env.GOOGLE_GENAI_USE_VERTEXAI) || /vertex|default-credentials|cloud-shell/.test(login ?? '');
  return allOf(
    { variables: own },
    usesCloud && googleCloud(env),
    isOn(env.GOOGLE_GENAI_USE_GCA) && { variables: ['GOOGLE_CLOUD_ACCESS_TOKEN'] },
    referencesIn(settings.map(({ model, security }) => [model, security])),
    getsServers(request) && referencesIn(settings.map(({ mcpServers }) => mcpServers)),
  );
}
