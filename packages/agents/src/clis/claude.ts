import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentEnding, AgentRequest } from '../agent.js';
import type { AgentEvent, Cli, Launch, Trouble } from '../cli.js';
import { asFields, asList, asText, type Fields, objectsOn } from '../loose.js';
import { type Cause, causeOfStatus, toTrouble, troubleFromWords } from '../trouble.js';
import { carryOver } from './claude-settings.js';

export const claude: Cli = {
  howToInstall: 'Install it with "npm install -g @anthropic-ai/claude-code", or set another agent in ralph.config.ts.',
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
  launch,
  createParser,
};

// Nobody can tell which tools of an MCP server write, so none is started.
const reading = ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob,Agent', '--strict-mcp-config'];

function launch(request: AgentRequest, scratch: string): Launch {
  const { agent, budgetUsd, cwd, worktreeRoot } = request;
  const { settings, localServers, allowedServers, unapprovedServers, otherArgs } = carryOver(request);
  // These may hold secrets, and any user of the machine can read a command line.
  const asFile = (name: string, content: Fields): string => {
    writeFileSync(join(scratch, name), JSON.stringify(content), { mode: 0o600 });
    return join(scratch, name);
  };
  const isCoder = request.role === 'coder';
  const coding = (): string[] => [
    ...['--permission-mode', 'acceptEdits'],
    // Read reaches the files of a skill in the user's home folder.
    ...['--allowedTools', 'Bash', 'Read', 'Skill', ...allowedServers],
    // Work in a worktree of the agent's own making would never be seen.
    ...['--disallowedTools', 'EnterWorktree'],
    ...(Object.keys(localServers).length > 0 ? ['--mcp-config', asFile('mcp.json', { mcpServers: localServers })] : []),
  ];
  return {
    file: 'claude',
    args: [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
      ...(isCoder ? coding() : reading),
      ...(worktreeRoot === cwd ? [] : ['--add-dir', worktreeRoot]),
      ...['--settings', asFile('settings.json', settings)],
      ...(agent.model ? ['--model', agent.model] : []),
      ...(budgetUsd === undefined ? [] : ['--max-budget-usd', Math.max(budgetUsd, 0.0001).toFixed(4)]),
      ...otherArgs,
    ],
    // Its memory is filed under the worktree's path, which every attempt shares.
    env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' },
    notes: (isCoder ? unapprovedServers : []).map(
      (name) => `MCP server "${name}" stays off until you approve it in claude`,
    ),
  };
}

function createParser(): (line: string) => AgentEvent[] {
  // The final event lacks both, and earlier ones have them.
  let error = '';
  let resetsAt: number | undefined;
  const translate = (event: Fields): AgentEvent[] => {
    switch (event.type) {
      case 'system':
        return [event.subtype === 'api_retry' ? { kind: 'retry', trouble: retryTrouble(event) } : { kind: 'started' }];
      case 'rate_limit_event': {
        const limit = asFields(event.rate_limit_info);
        resetsAt =
          limit.status === 'rejected' && typeof limit.resetsAt === 'number' ? limit.resetsAt * 1000 : undefined;
        return [];
      }
      case 'assistant':
        if (!event.parent_tool_use_id) error = asText(event.error);
        return event.error ? [] : fromMessage(event);
      case 'result':
        return fromResult(event, error, resetsAt);
      default:
        return [];
    }
  };
  return (line) => objectsOn(line).flatMap(translate);
}

function fromMessage({ message, parent_tool_use_id: inSubagent }: Fields): AgentEvent[] {
  return asList(asFields(message).content)
    .map(asFields)
    .flatMap(({ type, name, input, text }): AgentEvent[] => {
      if (type === 'tool_use') return [{ kind: 'tool', line: describeTool(asText(name), asFields(input)) }];
      return type === 'text' && !inSubagent ? [{ kind: 'text', text: asText(text) }] : [];
    });
}

function describeTool(name: string, input: Fields): string {
  const subjects = ['file_path', 'notebook_path', 'command', 'pattern', 'skill', 'url', 'query', 'description'];
  const subject = subjects.map((key) => asText(input[key])).find(Boolean) ?? '';
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server ? `MCP ${server} ${tool}` : `${name === 'Bash' ? 'Run' : name} ${subject}`;
}

function fromResult(result: Fields, error: string, resetsAt?: number): AgentEvent[] {
  const end: AgentEvent = { kind: 'end', ending: toEnding(result, error, resetsAt) };
  return typeof result.total_cost_usd === 'number' ? [{ kind: 'cost', usd: result.total_cost_usd }, end] : [end];
}

function toEnding(result: Fields, error: string, resetsAt?: number): AgentEnding {
  const reason = asText(result.terminal_reason);
  if (result.subtype === 'error_max_budget_usd') return { kind: 'out-of-budget' };
  if (reason.startsWith('aborted')) return { kind: 'cut-off', why: 'The agent was interrupted.' };
  // A failed request has the subtype "success" too.
  if (result.is_error !== true) return { kind: 'finished' };
  const message = asText(result.result) || asList(result.errors).map(asText).join(' ') || asText(result.subtype);
  const cause = reason === 'prompt_too_long' ? 'context' : causeOf(error, result.api_error_status);
  if (cause) return toTrouble('claude', cause, message, resetsAt);
  const worded = reason === 'api_error' || reason === '' ? troubleFromWords('claude', message) : undefined;
  return worded ?? { kind: 'cut-off', why: `claude failed: ${message}` };
}

function retryTrouble({ error, error_status: status }: Fields): Trouble {
  const message = [asText(error).replaceAll('_', ' '), typeof status === 'number' ? `(${status})` : '(no answer)'];
  return toTrouble('claude', causeOf(asText(error), status) ?? 'busy', message.join(' '));
}

const causes = new Map<string, Cause>([
  ['authentication_failed', 'login'],
  ['billing_error', 'credit'],
  ['model_not_found', 'model'],
  ['overloaded', 'busy'],
  ['rate_limit', 'limit'],
  ['server_error', 'busy'],
]);

function causeOf(error: string, status: unknown): Cause | undefined {
  return causes.get(error) ?? (typeof status === 'number' ? causeOfStatus(status) : undefined);
}
