import type { AgentEnding } from '../agent.js';
import type { AgentEvent, Trouble } from '../cli.js';
import { describeTool } from '../describe-tool.js';
import { asAmount, asFields, asText, type Fields, objectsOn } from '../loose.js';
import { failure, type Known, resetTime, retrying, toTrouble } from '../trouble.js';

export function createParser(): (line: string) => AgentEvent[] {
  // The final event has only an exit code, which is 0 after an abort too.
  let trouble: Trouble | undefined;
  let lastFailure: Known & { message?: string } = {};
  const translate = (event: Fields): AgentEvent[] => {
    const data = asFields(event.data);
    const inSubagent = Boolean(event.agentId ?? data.parentToolCallId);
    switch (event.type) {
      case 'user.message':
        return [{ kind: 'started' }];
      case 'tool.execution_start':
        return [{ kind: 'tool', line: describeCall(data) }];
      case 'assistant.message':
        if (inSubagent) return [];
        [trouble, lastFailure] = [undefined, {}];
        return asText(data.content) === '' ? [] : [{ kind: 'text', text: asText(data.content) }];
      case 'model.call_failure':
        lastFailure = readFailure(data);
        return [];
      case 'assistant.turn_retry':
        return [retrying('copilot', lastFailure.message || asText(data.reason), lastFailure)];
      case 'session.error':
        if (!inSubagent) trouble = fromError(data, lastFailure);
        return [];
      case 'abort':
        if (!inSubagent) trouble ??= { kind: 'cut-off', why: 'The agent was interrupted.' };
        return [];
      case 'result':
        return [{ kind: 'end', ending: trouble ?? fromExitCode(event.exitCode) }];
      default:
        return [];
    }
  };
  return (line) => objectsOn(line).flatMap(translate);
}

function describeCall({ toolName, arguments: input, mcpServerName: server, mcpToolName: tool }: Fields): string {
  return server ? `MCP ${asText(server)} ${asText(tool)}` : describeTool(asText(toolName), asFields(input));
}

/** `errorMessage` is the provider's own answer, often as JSON. */
function readFailure({ errorMessage, errorCode, statusCode }: Fields): Known & { message: string } {
  const [body = {}] = objectsOn(asText(errorMessage));
  const message = asText(body.message) || asText(errorMessage);
  const seconds = asAmount(body.resets_at);
  return {
    message,
    status: statusCode,
    code: asText(errorCode),
    resetsAt: seconds ? seconds * 1000 : resetTime(message),
  };
}

function fromError({ errorType, message, statusCode }: Fields, known: Known): Trouble {
  const cause = ({ authentication: 'login', quota: 'credit', context_limit: 'context' } as const)[asText(errorType)];
  if (typeof cause === 'string') return toTrouble('copilot', cause, asText(message));
  const status = statusCode ?? (errorType === 'rate_limit' ? 429 : known.status);
  return failure('copilot', asText(message), { ...known, status });
}

function fromExitCode(code: unknown): AgentEnding {
  return code === 0 ? { kind: 'finished' } : { kind: 'cut-off', why: 'copilot failed without saying why.' };
}
