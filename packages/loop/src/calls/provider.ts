import type { AgentEnding } from '#agents';
import { RalphError } from '#config';
import { deadline, type Metered } from '../limits.js';
import type { Job, Session } from '../run.js';
import { stoppedByUser, wishOf } from '../steering/obey.js';
import { listed } from '../text.js';
import type { Call } from './call.js';
import { agentKey, explainUnusable, label, lineUp, type Listed } from './roster.js';
import { waitUntil } from './wait.js';

/** What is known of an agent whose provider refused its last call. */
export interface Refusal {
  cause: 'limit' | 'outage' | 'unusable';
  message: string;
  /** When it is worth another try. */
  until: number;
  /** Refusals in a row. */
  count: number;
  /** Whether no agent has got through since. */
  isLatest: boolean;
}

export type Choice =
  | { kind: 'ready'; chosen: Listed }
  /** Hours may have passed, so the caller looks again at what is to be done. */
  | { kind: 'waited' }
  | { kind: 'stopped'; why: string };

const firstWaitMs = 5000;
const longestWaitMs = 15 * 60_000;
// Most outages are over in seconds, and the user prefers this agent for a reason.
const outagesBeforeFallback = 3;

/** The preferred agent, or the first stand-in whose provider is not known to refuse. When there is none, it waits. */
export async function chooseAgent(
  run: Session & Metered,
  { agent, role, taskId, attempt }: Pick<Call, 'agent' | 'role' | 'taskId' | 'attempt'>,
  job?: Job,
): Promise<Choice> {
  const { tally, project } = run;
  const now = Date.now();
  const patienceMs = project.settings.limits.waitSeconds * 1000 - tally.waitedMs;
  const canWaitFor = ({ until }: Refusal): boolean => Math.max(until - now, 1) <= patienceMs && until < deadline(run);
  const refused: (Refusal & { who: Listed })[] = [];
  for (const who of lineUp(project.settings, role, agent)) {
    const refusal = tally.refusals.get(agentKey(who.agent));
    if (refusal?.cause === 'unusable' && !who.isSpare)
      return { kind: 'stopped', why: explainUnusable(who, refusal.message) };
    // A CLI may take longer to give up than the back-off lasts, so that two agents could take turns for ever.
    if (!refusal || (refusal.until <= now && (patienceMs > 0 || !refusal.isLatest)))
      return { kind: 'ready', chosen: who };
    refused.push({ ...refusal, who });
    if (refusal.cause === 'outage' && refusal.count < outagesBeforeFallback && canWaitFor(refusal)) break;
  }
  const next = refused.reduce((soonest, other) => (other.until < soonest.until ? other : soonest));
  if (!canWaitFor(next)) {
    const limit = next.until >= deadline(run) ? 'limits.runSeconds' : 'limits.waitSeconds';
    const reasons = refused.map(({ who, message }) => `${label(who)}: ${message}`);
    const when = next.until > now ? ` until ${new Date(next.until).toLocaleString()}` : '';
    return {
      kind: 'stopped',
      why: `No provider is available:\n${listed(reasons)}\nWaiting${when} would pass ${limit}. No attempt was spent.`,
    };
  }
  const isCalledOff = (): boolean => wishOf(run) === 'stop' || (job !== undefined && !!run.orders?.isSkipped(job));
  const wait = (): Promise<void> =>
    waitUntil(run, next.until, { agent: label(next.who), taskId, attempt }, isCalledOff);
  await (run.turn ? run.turn.away(wait) : wait());
  return wishOf(run) === 'stop' ? { kind: 'stopped', why: stoppedByUser } : { kind: 'waited' };
}

/** Remembers how a provider answered. Throws when the run cannot do without an agent that cannot be used. */
export function noteEnding({ tally, emit }: Session & Metered, who: Listed, ending: AgentEnding): void {
  const key = agentKey(who.agent);
  const last = tally.refusals.get(key);
  // Nobody starts before `until`, so this agent was at work already, and has met the same refusal.
  const count = last && last.until > Date.now() ? last.count : (last?.count ?? 0) + 1;
  switch (ending.kind) {
    case 'unusable': {
      const text = explainUnusable(who, ending.message);
      if (!who.isSpare) throw new RalphError(text);
      tally.refusals.set(key, { cause: 'unusable', message: ending.message, until: Infinity, count, isLatest: true });
      tally.warnings.add(text);
      return emit({ type: 'warning', text: `${text}\nThis run goes on without it. No attempt is spent.` });
    }
    case 'unavailable': {
      const { cause, message, resetsAt } = ending;
      tally.refusals.set(key, { cause, message, until: nextTry(count, resetsAt), count, isLatest: true });
      const trouble = cause === 'limit' ? 'is at its limit' : 'cannot reach its provider';
      return emit({ type: 'warning', text: `${label(who)} ${trouble}. No attempt is spent.\n${message}` });
    }
    case 'finished':
    case 'cut-off':
      tally.refusals.delete(key);
      for (const refusal of tally.refusals.values()) refusal.isLatest = false;
      return;
    case 'stopped':
    case 'out-of-budget':
  }
}

/** A provider that keeps saying "in one second" is believed only once. */
function nextTry(count: number, resetsAt = 0): number {
  const backedOff = Date.now() + Math.min(firstWaitMs * 3 ** (count - 1), longestWaitMs);
  if (resetsAt <= Date.now()) return backedOff;
  return Math.max(resetsAt + 1000, count > 1 ? backedOff : 0);
}
