import type { Trouble } from './cli.js';

export type Cause = 'context' | 'login' | 'credit' | 'model' | 'limit' | 'busy';

// The first match counts. A usage limit offers to sell credit, and a full context is a limit too, hence the order.
const wordings: [Cause, RegExp][] = [
  ['context', /context (window|length)|prompt is too long/i],
  ['limit', /hit your .*limit|usage limit/i],
  ['credit', /quota exceeded|insufficient.quota|credit balance|out of credits|billing|upgrade to/i],
  ['login', /api.key|unauthori[sz]ed|authenticat|\b(log(ged)?|sign) ?(in|out)\b|refresh token|missing environment/i],
  ['model', /\bmodel\b.*(not exist|not found|not supported)|model_not_found/i],
  ['limit', /\blimit|rate.?limit|quota|too many requests/i],
  ['busy', /capacity|overloaded|high demand|unavailable|try again/i],
  ['busy', /connection|disconnected|network|timed out|error sending request|ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN/i],
];

/** Reads an error message of the CLI's own. Never pass it the model's words or a tool's output. */
export function troubleFromWords(program: string, message: string): Trouble | undefined {
  const status = /\b(?:status|API Error):? (\d{3})\b/i.exec(message)?.[1];
  const cause = causeOfStatus(Number(status)) ?? wordings.find(([, wording]) => wording.test(message))?.[0];
  return cause && toTrouble(program, cause, message, resetTime(message));
}

export function causeOfStatus(status: number): Cause | undefined {
  if (status === 408 || status >= 500) return 'busy';
  return ({ 401: 'login', 402: 'credit', 403: 'login', 404: 'model', 429: 'limit' } as const)[status];
}

export function toTrouble(program: string, cause: Cause, message: string, resetsAt?: number): Trouble {
  if (cause === 'context') return { kind: 'cut-off', why: "The agent's context was full.", contextFull: true };
  if (cause === 'limit' || cause === 'busy')
    return {
      kind: 'unavailable',
      cause: cause === 'limit' ? 'limit' : 'outage',
      message: `${program}: ${message}`,
      resetsAt,
    };
  const fix = {
    login: `Log in to ${program}, or give it a valid API key.`,
    credit: 'Add credit to the account, or choose another agent with --agent.',
    model: 'Set agent.model in ralph.config.ts to a model that the account can use.',
  }[cause];
  return { kind: 'unusable', message: `${program}: ${message}\n${fix}` };
}

/** Reads "try again in 20s", "try again at 3:05 PM" and "try again at Jan 2nd, 2027 3:05 PM", in local time. */
function resetTime(message: string): number | undefined {
  const seconds = /try again in ([\d.]+) ?s/i.exec(message)?.[1];
  if (seconds) return Date.now() + Number(seconds) * 1000;
  const [, day, time] = /try again at (\w+ \d+\w*, \d{4} )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  if (!time) return undefined;
  const minute = Date.parse(`${day?.replace(/(\d)[a-z]+,/, '$1,') ?? new Date().toDateString()} ${time}`);
  // The seconds are left out, so only the end of that minute is safe.
  return Number.isNaN(minute) ? undefined : minute + 60_000;
}
