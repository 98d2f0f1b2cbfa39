import type { AgentEvent, Trouble } from '../cli.js';
import { describeTool } from '../describe-tool.js';
import { asFields, asText, type Fields, objectsOn } from '../loose.js';
import { failure, resetTime, retrying, toTrouble } from '../trouble.js';
import { sum, withCacheApart } from '../usage.js';

export function createParser(): (line: string) => AgentEvent[] {
  // A message comes in pieces, and only the next event shows that it is complete.
  let text = '';
  let lastError = '';
  const complete = (): AgentEvent[] => {
    const whole = text;
    text = '';
    return whole.trim() === '' ? [] : [{ kind: 'text', text: whole }];
  };
  const translate = (event: Fields): AgentEvent[] => {
    switch (event.type) {
      case 'init':
        return [{ kind: 'started' }];
      case 'message':
        if (event.role === 'assistant') text += asText(event.content);
        return [];
      case 'tool_use':
        return [
          ...complete(),
          { kind: 'tool', line: describeTool(asText(event.tool_name), asFields(event.parameters)) },
        ];
      case 'error':
        lastError = asText(event.message);
        return [];
      case 'result': {
        // It calls these two a success.
        const isDone = event.status === 'success' && !/^(Loop detected|Maximum session turns)/.test(lastError);
        const ending = isDone ? { kind: 'finished' as const } : fromError(asFields(event.error), lastError);
        return [...complete(), ...fromStats(asFields(event.stats)), { kind: 'end', ending }];
      }
      default:
        return [];
    }
  };
  return (line) => objectsOn(line).flatMap(translate);
}

/** Its stream is silent through minutes of retries. */
export function readLog(line: string): AgentEvent[] {
  const backoff = /^Attempt \d+ failed(?: with status (\d+))?.*?\. Retrying with backoff\.\.\.(.*)/.exec(line);
  // Where the provider has named a delay, the message may go on in further lines.
  const message = innermost((backoff?.[2] ?? /^Attempt \d+ failed: (.*)/.exec(line)?.[1] ?? '').trim());
  if (isQuota(message)) return [{ kind: 'retry', trouble: toTrouble('gemini', 'limit', message, resetTime(message)) }];
  return backoff ? [retrying('gemini', message, { status: Number(backoff[1]) })] : [];
}

function fromStats({ total_tokens: total, input_tokens: input, output_tokens: output, cached }: Fields): AgentEvent[] {
  // Only the total includes the model's thinking.
  const tokens = withCacheApart(input, cached, Math.max(sum(total) - sum(input), sum(output)));
  return total === undefined ? [] : [{ kind: 'usage', usage: { tokens } }];
}

function fromError({ type, message }: Fields, lastError: string): Trouble {
  const raw = asText(message);
  // What these say of limits is about the answer, the session or a tool.
  if (raw === '' || /^Fatal(TurnLimited|ToolExecution|Cancellation|Input)/.test(asText(type))) {
    return { kind: 'cut-off', why: `gemini failed: ${raw || lastError}` };
  }
  const text = innermost(raw);
  if (type === 'FatalAuthenticationError') return toTrouble('gemini', 'login', text);
  if (type === 'ModelNotFoundError') return toTrouble('gemini', 'model', text);
  if (isQuota(text)) return toTrouble('gemini', 'limit', text, resetTime(raw));
  // Only a 429 gets this advice.
  const isLimit = /Please wait and try again later/.test(raw.slice(raw.lastIndexOf(']')));
  return failure('gemini', text, {
    status: Number(/"code\\*": ?(\d{3})/.exec(raw)?.[1]) || (isLimit ? 429 : undefined),
  });
}

/** Google words every quota, even one for a minute, as other providers word a lack of credit. */
function isQuota(message: string): boolean {
  return /exceeded your current quota|exhausted your|quota exceeded/i.test(message) && !/limit: 0\b/.test(message);
}

/** Takes the provider's message out of what gemini wraps around it. */
function innermost(message: string): string {
  const [body = {}] = objectsOn(/\{.*\}/s.exec(message)?.[0] ?? '');
  const inner = asText(asFields(body.error).message);
  return inner ? innermost(inner) : (/^\[API Error: (.*)\]/s.exec(message)?.[1] ?? message);
}
