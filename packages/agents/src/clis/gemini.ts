import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { type Agent, RalphError } from '#config';
import type { AgentRequest } from '../agent.js';
import type { Cli, Environment, Launch } from '../cli.js';
import { asFields, readCommentedSettings } from '../loose.js';
import { realPath, writePrivately } from '../places.js';
import { asPlainText } from '../prompt.js';
import { getsServers, mayAct } from '../role.js';
import { overrulingArgument, requireSandbox, systemProblem } from '../sandbox.js';
import { findToolCaches } from '../tool-caches.js';
import { adaptSettings, geminiFolder, moveHome, readUsage } from './gemini-home.js';
import { needs } from './gemini-needs.js';
import { createParser, readLog } from './gemini-stream.js';

export const gemini: Cli = {
  npmPackage: '@google/gemini-cli',
  structured: true,
  reportsCost: false,
  noToolCalls: 0,
  localFiles: [
    ...[
      'GEMINI.md',
      '.geminiignore',
      '.agents/skills/**',
      '.gemini/settings.json',
      '.gemini/system.md',
      '.gemini/.env',
    ],
    ...['agents', 'commands', 'hooks', 'skills'].map((folder) => `.gemini/${folder}/**`),
  ],
  sessionVariables: /^GEMINI_CLI(_(IN_SHELL|NO_RELAUNCH|WORKTREE_HANDLED|IDE_\w+))?$/,
  check,
  checkOwnSandbox: (agent, cwd, env) => requireSandbox(agent, () => sandboxProblem(agent, cwd, env)),
  sandboxHidesLoopback: true,
  // An exit code has only the lowest eight bits.
  statusOfExit: (code) => (code >= 144 ? code + 256 : undefined),
  needs,
  moveHome,
  alwaysMovesHome: true,
  launch,
  createParser,
  readLog,
};

const editing = ['write_file', 'replace'];
const acting = ['run_shell_command', 'mcp_*', 'activate_skill'];

function launch(request: AgentRequest, scratch: string): Launch {
  const { agent, cwd, worktreeRoot } = request;
  const folder = realPath(geminiFolder(request.env));
  const policies = adaptSettings(request, scratch);
  const policy = (name: string, toolName: string[], rule: object): string =>
    writePrivately(scratch, name, stringify({ rule: [{ toolName, ...rule }] }));
  const denied = [
    // Leaving plan mode turns every permission on.
    'enter_plan_mode',
    ...(mayAct(request) ? [] : [...editing, ...acting]),
    ...(getsServers(request) ? [] : ['mcp_*', 'discovered_tool_*', 'web_fetch']),
  ];
  const deny = policy('deny.toml', denied, { decision: 'deny', priority: 999 });
  // The lowest priority, so that the user's own denials hold.
  const allow = policy('allow.toml', acting, { decision: 'allow', priority: 0, allowRedirection: true });
  const { input, args } = deliver(request.prompt, scratch);
  return {
    file: 'gemini',
    args: [
      ...['--output-format', 'stream-json', '--approval-mode', mayAct(request) ? 'auto_edit' : 'default'],
      // The flag takes the place of the user's policies, so they are named again.
      ...[...policies, deny, ...(mayAct(request) ? [allow] : [])].flatMap((path) => ['--policy', path]),
      // This one outweighs them all, but is ignored on a machine that has an administrator's.
      ...['--admin-policy', deny],
      ...(getsServers(request) ? [] : ['--allowed-mcp-server-names', 'nx-ralph-none']),
      ...(worktreeRoot === cwd ? [] : ['--include-directories', worktreeRoot]),
      ...(agent.model ? ['--model', agent.model] : []),
      ...args,
      ...agent.args.filter((arg) => !request.sandbox || !/^(-s|--sandbox)(=|$)/.test(arg)),
    ],
    input,
    // Not --skip-trust, which comes too late for the project's settings.
    env: {
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      ...(agent.sandbox && mayAct(request) ? findToolCaches(request).env : {}),
    },
    // This outweighs the setting, and not the flag.
    merged: request.sandbox && { GEMINI_SANDBOX: 'false' },
    readUsage: () => readUsage(folder),
    tidy: agent.sandbox ? removePlaceholders(cwd) : undefined,
  };
}

/**
 * On stdin gemini takes any `@word` for a file to look for, and rewrites the text around it. No escape survives that.
 * It leaves the messages of an imported session alone.
 */
function deliver(prompt: string, scratch: string): { input: string; args: string[] } {
  const text = asPlainText(prompt);
  if (!text.includes('@')) return { input: text, args: [] };
  const timestamp = new Date().toISOString();
  const messages = [{ id: 'prompt', type: 'user', timestamp, content: [{ text }] }];
  const session = {
    sessionId: 'nx-ralph',
    projectHash: 'nx-ralph',
    startTime: timestamp,
    lastUpdated: timestamp,
    messages,
  };
  return {
    input: 'Do what the message above asks.',
    args: ['--session-file', writePrivately(scratch, 'session.json', session)],
  };
}

/** Its sandbox makes these, to mount them read-only, and leaves them behind. */
function removePlaceholders(cwd: string): () => void {
  const absent = ['.git', '.gitignore', '.geminiignore']
    .map((name) => join(cwd, name))
    .filter((path) => !existsSync(path));
  const isEmpty = (path: string): boolean =>
    (statSync(path).isDirectory() ? readdirSync(path).length : statSync(path).size) === 0;
  return () => {
    for (const path of absent) if (existsSync(path) && isEmpty(path)) rmSync(path, { recursive: true });
  };
}

/** The project's settings outweigh those that nx-ralph can give it. */
function check(_agent: Agent, cwd: string, isConfined: boolean): void {
  const file = join(cwd, '.gemini/settings.json');
  if (isConfined && asFields(readCommentedSettings(file).security).toolSandboxing === true) {
    throw new RalphError(
      `${file} turns security.toolSandboxing on. That sandbox cannot start inside nx-ralph's, so every command would fail. Move the setting to ~/.gemini/settings.json.`,
    );
  }
}

function sandboxProblem(agent: Agent, cwd: string, env: Environment): string | undefined {
  const file = join(cwd, '.gemini/settings.json');
  if (asFields(readCommentedSettings(file).security).toolSandboxing === false) {
    return `${file} turns security.toolSandboxing off. Remove that setting.`;
  }
  // In that mode it grants a command whatever it asks for beyond the sandbox.
  return overrulingArgument(agent, /^(-y|--yolo|(--approval-mode=)?yolo)$/) ?? systemProblem(env);
}
