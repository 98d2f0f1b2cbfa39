import type { AgentRequest } from '../agent.js';
import type { AgentEvent, Cli, Launch } from '../cli.js';
import { asFields, asList, asText, type Fields, objectsOn } from '../loose.js';
import { getsServers, mayAct } from '../role.js';
import { findToolCaches } from '../tool-caches.js';
import { failure, longestWaitMs, retrying } from '../trouble.js';
import { withCacheApart } from '../usage.js';
import { moveHome } from './codex-home.js';
import { needs } from './codex-needs.js';
import { checkOwnSandbox, withoutSandboxFlags } from './codex-sandbox.js';
import { carryOver } from './codex-settings.js';

export const codex: Cli = {
  npmPackage: '@openai/codex',
  structured: true,
  reportsCost: false,
  // A command that the sandbox refuses in part has no event, although the rest of it may have changed files.
  noToolCalls: undefined,
  localFiles: [
    'AGENTS.md',
    'AGENTS.override.md',
    '.agents/skills/**',
    '.codex/config.toml',
    '.codex/hooks.json',
    ...['agents', 'hooks', 'rules', 'skills'].map((folder) => `.codex/${folder}/**`),
  ],
  sessionVariables: /^CODEX_(CI|(THREAD|SESSION|TOOL_CALL)_ID|SANDBOX(_NETWORK_DISABLED)?)$/,
  checkOwnSandbox: (agent, _cwd, env) => checkOwnSandbox(agent, env),
  needs,
  moveHome,
  launch,
  createParser,
  readLog,
};

function launch(request: AgentRequest): Launch {
  const { agent, cwd, worktreeRoot, sandbox, images = [] } = request;
  const { overrides, notes } = carryOver(request);
  const caches = !sandbox && mayAct(request) ? findToolCaches(request) : undefined;
  const ownSandbox = [
    // Not --sandbox, which codex refuses twice: this way the user's own flag wins.
    `sandbox_mode="${mayAct(request) ? 'workspace-write' : 'read-only'}"`,
    // Without it a test cannot even listen on loopback.
    'sandbox_workspace_write.network_access=true',
  ];
  // A login shell would complain of the hidden ~/.profile, and /etc/profile may reset PATH.
  const plainShell = ['allow_login_shell=false', 'features.shell_snapshot=false'];
  const settings = [
    'approval_policy="never"',
    ...(sandbox ? plainShell : ownSandbox),
    'features.memories=false',
    // It would wait for the network for ever, and never be silent long enough for the idle limit.
    'features.unbounded_connection_retries=false',
    ...overrides,
  ];
  const writable = caches ? [...(worktreeRoot === cwd ? [] : [worktreeRoot]), ...caches.folders] : [];
  return {
    file: 'codex',
    args: [
      'exec',
      // The flag takes every word up to the next flag.
      ...images.flatMap((image) => ['--image', image]),
      ...['--json', '--ephemeral'],
      // A command that a rule of the user's allows runs outside the sandbox.
      ...((agent.sandbox || !getsServers(request)) && !agent.args.includes('--ignore-rules') ? ['--ignore-rules'] : []),
      ...settings.flatMap((setting) => ['--config', setting]),
      ...writable.flatMap((folder) => ['--add-dir', folder]),
      ...(agent.model ? ['--model', agent.model] : []),
      ...(sandbox ? ['--sandbox', 'danger-full-access', ...withoutSandboxFlags(agent.args)] : agent.args),
    ],
    onlyReads: !mayAct(request),
    env: caches?.env,
    merged: { RUST_LOG: `${request.env.RUST_LOG ?? 'error'},codex_core::responses_retry=warn` },
    notes,
  };
}

function createParser(): (line: string) => AgentEvent[] {
  // A call is counted when it starts. Some versions report an edit only when it is complete.
  const running = new Set<unknown>();
  const fromItem = (item: Fields, isComplete: boolean): AgentEvent[] => {
    if (item.type === 'agent_message') return isComplete ? [{ kind: 'text', text: asText(item.text) }] : [];
    if (running.delete(item.id)) return [];
    if (!isComplete) running.add(item.id);
    const line = describeTool(item);
    return line === undefined ? [] : [{ kind: 'tool', line }];
  };
  return (line) =>
    objectsOn(line).flatMap((event) =>
      event.type === 'item.started' || event.type === 'item.completed'
        ? fromItem(asFields(event.item), event.type === 'item.completed')
        : fromTurn(event),
    );
}

function fromTurn(event: Fields): AgentEvent[] {
  switch (event.type) {
    case 'thread.started':
      return [{ kind: 'started' }];
    case 'error': {
      // The same type of event also carries warnings, and repeats what turn.failed says.
      const message = asText(event.message);
      const reason = /^Reconnecting[^(]*\((.*)\)$/s.exec(message)?.[1];
      return reason === undefined ? [] : [retrying('codex', reason)];
    }
    case 'turn.completed': {
      const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = asFields(event.usage);
      const tokens = event.usage ? withCacheApart(input, cached, output) : undefined;
      return [
        { kind: 'usage', usage: { tokens } },
        { kind: 'end', ending: { kind: 'finished' } },
      ];
    }
    case 'turn.failed':
      return [{ kind: 'end', ending: failure('codex', asText(asFields(event.error).message)) }];
    default:
      return [];
  }
}

function describeTool(item: Fields): string | undefined {
  switch (item.type) {
    case 'command_execution':
      return `Run ${asText(item.command).replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2')}`;
    case 'file_change':
      return `Edit ${asList(item.changes)
        .map((change) => asText(asFields(change).path))
        .join(', ')}`;
    case 'mcp_tool_call':
      return `MCP ${asText(item.server)} ${asText(item.tool)}`;
    case 'web_search':
      return `Search ${asText(item.query)}`;
    // This is all that shows of a subagent. Its own calls are not in the stream.
    case 'collab_tool_call':
      return `Subagent ${asText(item.tool)}`;
    default:
      return undefined;
  }
}

/** Only its log tells how long it is going to wait, which may be hours. */
function readLog(line: string): AgentEvent[] {
  const seconds = Number(/ codex_core::responses_retry: .* delay=([\d.]+)s/.exec(line)?.[1]);
  // The stream tells the reason for a short wait better.
  if (!(seconds * 1000 > longestWaitMs)) return [];
  const status = /http_status_code=(\d+)/.exec(line)?.[1];
  const message = `The provider asks for a wait of ${Math.round(seconds)} s${status ? ` (status ${status})` : ''}.`;
  return [retrying('codex', message, { resetsAt: Date.now() + seconds * 1000 })];
}
