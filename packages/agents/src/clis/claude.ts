import type { AgentRequest } from '../agent.js';
import type { Cli, Launch } from '../cli.js';
import { asFields, asList, type Fields } from '../loose.js';
import { writePrivately } from '../places.js';
import { asPlainText } from '../prompt.js';
import { getsServers, mayAct } from '../role.js';
import { requireSandbox, systemProblem } from '../sandbox.js';
import { findToolCaches } from '../tool-caches.js';
import { moveHome } from './claude-home.js';
import { needs } from './claude-needs.js';
import { carryOver } from './claude-settings.js';
import { createParser } from './claude-stream.js';

export const claude: Cli = {
  npmPackage: '@anthropic-ai/claude-code',
  structured: true,
  reportsCost: true,
  noToolCalls: 0,
  localFiles: [
    '.mcp.json',
    'CLAUDE.md',
    'CLAUDE.local.md',
    '.claude/CLAUDE.md',
    '.claude/settings.json',
    '.claude/settings.local.json',
    ...['agents', 'commands', 'hooks', 'output-styles', 'rules', 'skills'].map((folder) => `.claude/${folder}/**`),
    // Skill installers keep the files here, and link to them from .claude/skills.
    '.agents/skills/**',
  ],
  // Not all of CLAUDE_CODE_*: the user's login and provider settings share that prefix.
  sessionVariables:
    /^(CLAUDECODE|AI_AGENT|CLAUDE_(EFFORT|PID)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SESSION_(ID|ATTENDED)|(CHILD|MESSAGING|STARTER)_\w+))$/,
  // After any other signal it exits without its final event, which holds the cost.
  firstSignal: 'SIGINT',
  checkOwnSandbox: (agent, _cwd, env) => requireSandbox(agent, () => systemProblem(env, ['socat'])),
  sandboxHidesLoopback: process.platform === 'linux',
  needs,
  moveHome,
  launch,
  createParser,
};

const reading = ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob,Agent'];

function launch(request: AgentRequest, scratch: string): Launch {
  const { agent, budgetUsd, cwd, worktreeRoot } = request;
  const { settings, localServers, allowedServers, unapprovedServers, otherArgs } = carryOver(request);
  // These may hold secrets, and any user of the machine can read a command line.
  const asFile = (name: string, content: Fields): string => writePrivately(scratch, name, content);
  const caches = agent.sandbox && mayAct(request) ? findToolCaches(request) : undefined;
  const unsandboxed = request.sandbox ? { ...settings, sandbox: { enabled: false } } : settings;
  const acting = [
    ...['--permission-mode', 'acceptEdits'],
    // Read reaches the files of a skill in the user's home folder.
    ...['--allowedTools', 'Bash', 'Read', 'Skill', ...allowedServers],
    // Work in a worktree of the agent's own making would never be seen.
    ...['--disallowedTools', 'EnterWorktree'],
  ];
  const servers = (): string[] =>
    Object.keys(localServers).length > 0 ? ['--mcp-config', asFile('mcp.json', { mcpServers: localServers })] : [];
  return {
    file: 'claude',
    args: [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
      ...(mayAct(request) ? acting : reading),
      // Nobody can tell which tools of an MCP server write, so it is all or none.
      ...(getsServers(request) ? servers() : ['--strict-mcp-config']),
      ...(worktreeRoot === cwd ? [] : ['--add-dir', worktreeRoot]),
      ...[
        '--settings',
        asFile('settings.json', agent.sandbox ? sandboxed(settings, caches?.folders ?? []) : unsandboxed),
      ],
      ...(agent.model ? ['--model', agent.model] : []),
      ...(budgetUsd === undefined ? [] : ['--max-budget-usd', Math.max(budgetUsd, 0.0001).toFixed(4)]),
      ...otherArgs,
    ],
    input: asPlainText(request.prompt),
    // Its memory is filed under the worktree's path, which every attempt shares.
    env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1', ...caches?.env },
    notes: (getsServers(request) ? unapprovedServers : []).map(
      (name) => `MCP server "${name}" stays off until you approve it in claude`,
    ),
  };
}

function sandboxed(settings: Fields, writable: string[]): Fields {
  const given = asFields(settings.sandbox);
  const filesystem = asFields(given.filesystem);
  return {
    ...settings,
    sandbox: {
      ...given,
      enabled: true,
      // By default it runs a command outside the sandbox when that is missing, or when the model asks to.
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: { ...filesystem, allowWrite: [...asList(filesystem.allowWrite), ...writable] },
      network: { allowLocalBinding: true, ...asFields(given.network) },
    },
  };
}
