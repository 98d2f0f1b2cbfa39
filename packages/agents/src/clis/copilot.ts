import { isAbsolute, join, relative } from 'node:path';
import type { AgentRequest } from '../agent.js';
import type { Cli, Environment, Launch, Usage } from '../cli.js';
import { asFields, asList, asText, objectsOn, readCommentedSettings } from '../loose.js';
import { realPath } from '../places.js';
import { getsServers, mayAct } from '../role.js';
import { overrulingArgument, requireSandbox, systemProblem, trialProblem } from '../sandbox.js';
import { findToolCaches } from '../tool-caches.js';
import { readInside } from '../untrusted-file.js';
import { sumTokens, withCacheApart } from '../usage.js';
import { copilotFolder, moveHome } from './copilot-home.js';
import { needs } from './copilot-needs.js';
import { createParser } from './copilot-stream.js';

export const copilot: Cli = {
  npmPackage: '@github/copilot',
  structured: true,
  reportsCost: false,
  noToolCalls: 0,
  localFiles: [
    ...['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.mcp.json', '.agents/skills/**', '.claude/skills/**'],
    ...['copilot-instructions.md', 'lsp.json', 'mcp.json'].map((file) => `.github/${file}`),
    ...['agents', 'copilot', 'extensions', 'hooks', 'instructions', 'skills'].map((folder) => `.github/${folder}/**`),
  ],
  sessionVariables: /^COPILOT_(CLI|CLI_(RESOLVED_DIST_DIR|BINARY_VERSION)|AGENT_SESSION_ID|LOADER_PID)$/,
  checkOwnSandbox: (agent, _cwd, env) =>
    requireSandbox(agent, () => overrulingArgument(agent, /^--no-sandbox$/) ?? sandboxProblem(env)),
  sandboxHidesLoopback: process.platform === 'linux',
  needs,
  moveHome,
  launch,
  createParser,
};

// It names its tools after the model.
const readingTools = 'view,grep,rg,glob';
const actingTools = 'create,edit,apply_patch,bash,read_bash,write_bash,stop_bash,list_bash,skill';
const reading = ['--deny-tool=write', '--deny-tool=shell'];

function launch(request: AgentRequest, scratch: string): Launch {
  const { agent, cwd, worktreeRoot } = request;
  const usageFile = join(scratch, 'usage.json');
  // A command that names a URL, even on loopback, needs leave for it.
  const acting = ['--allow-all-tools', '--allow-all-urls'];
  const ownTools = mayAct(request) ? `${readingTools},${actingTools}` : readingTools;
  const allTools = [
    // That tool searches earlier sessions.
    '--excluded-tools=session_store_sql',
    ...(isTrusted(request) ? ['--trust-folder'] : []),
  ];
  return {
    file: 'copilot',
    args: [
      ...['--output-format', 'json', '--no-ask-user', '--usage-output-file', usageFile],
      ...(mayAct(request) ? acting : reading),
      ...(getsServers(request) ? allTools : [`--available-tools=${ownTools}`, '--disable-builtin-mcps']),
      ...(worktreeRoot === cwd ? [] : ['--add-dir', worktreeRoot]),
      ...(request.images ?? []).flatMap((image) => ['--attachment', image]),
      ...(agent.sandbox ? ['--sandbox'] : []),
      ...(agent.model ? ['--model', agent.model] : []),
      ...(request.sandbox
        ? ['--no-sandbox', ...agent.args.filter((arg) => !/^--(no-)?sandbox$/.test(arg))]
        : agent.args),
    ],
    env: agent.sandbox && mayAct(request) ? findToolCaches(request).env : undefined,
    readUsage: () => readUsage(readInside(scratch, usageFile)),
  };
}

/** The worktree gets the trust that the user's checkout has. Only then are the project's hooks and MCP servers loaded. */
function isTrusted({ env, checkout }: AgentRequest): boolean {
  const home = copilotFolder(env);
  return ['config.json', 'settings.json']
    .flatMap((file) => asList(readCommentedSettings(join(home, file)).trustedFolders).map(asText))
    .filter((folder) => isAbsolute(folder))
    .map((folder) => relative(realPath(folder), realPath(checkout)))
    .some((way) => !/^\.\.($|[\\/])/.test(way) && !isAbsolute(way));
}

function sandboxProblem(env: Environment): string | undefined {
  const problem = systemProblem(env, ['slirp4netns', 'unshare', 'nsenter', 'iptables', 'ip6tables']);
  if (problem || process.platform !== 'linux') return problem;
  // Its own check leaves the private network out, and without that every command fails.
  const network = 'test -w /dev/net/tun && iptables -L -n && ip6tables -L -n';
  return trialProblem('unshare', ['--map-root-user', '--net', 'sh', '-exc', network], env);
}

function readUsage(text: string): Usage {
  const models = Object.values(asFields(objectsOn(text)[0]?.modelMetrics)).map((model) =>
    asFields(asFields(model).usage),
  );
  return {
    tokens: sumTokens(models.map((used) => withCacheApart(used.inputTokens, used.cacheReadTokens, used.outputTokens))),
  };
}
