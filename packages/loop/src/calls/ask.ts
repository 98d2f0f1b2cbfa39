import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentOutcome } from '#agents';
import { decodeText, RalphError } from '#config';
import { excerpt } from '#process';
import { writeWhole } from '../files.js';
import { costLimitReached, type Metered, spendingLimitReached } from '../limits.js';
import { render } from '../prompt/template.js';
import { resultPath } from '../result.js';
import type { Session } from '../run.js';
import { fenced, listed } from '../text.js';
import { type Form, readAnswer } from './answer.js';
import { type Call, callAgent } from './call.js';
import { waitForProvider } from './provider.js';

export interface Question<T> extends Form<T> {
  /** Its `RALPH_TASK_ID`. */
  id: string;
  /** Without the form of the answer, which is added. */
  prompt: string;
}

/** Who answers, and where. */
export interface Respondent extends Pick<Call, 'agent' | 'role' | 'live' | 'env'> {
  /** The attempt that the question is about. Without it, the tries at an answer are the attempts. */
  attempt?: number;
  /** Lends a worktree to one agent, and discards what it changes there. */
  lend: <T>(work: (loan: Pick<Call, 'site' | 'logs' | 'images'>) => Promise<T>) => Promise<T>;
}

/** `problems` is what was wrong with the last try, and `said` its words if it held no JSON. */
export type Reply<T> = { answer: T } | { problems: string[]; said?: string };

const longestAnswer = 1024 * 1024;

/** Gets an answer that fits its form from a read-only agent. One that does not goes to a fresh agent, with what is wrong. */
export async function ask<T>(run: Session & Metered, respondent: Respondent, question: Question<T>): Promise<Reply<T>> {
  let retry = '';
  for (let tries = 1; ; tries++) {
    const prompt = `${[question.prompt, retry, answerSection(question.schema)].filter(Boolean).join('\n\n')}\n`;
    const turn = { taskId: question.id, attempt: respondent.attempt ?? tries, prompt };
    const { ending, answer: text, finalText } = await outcomeOf(run, respondent, turn);
    const read = await readAnswer(text, question);
    // An agent that was cut off may have said something that fits, such as an empty list, on its way.
    if ('answer' in read && ending.kind === 'finished') return read;
    const problems = ending.kind === 'cut-off' ? [ending.why] : 'problems' in read ? read.problems : [];
    if (tries >= run.project.settings.attempts) return { problems, said: text.includes('{') ? undefined : finalText };
    run.emit({
      type: 'warning',
      text: `The answer is refused, and a fresh agent is told why:\n${listed(problems, 5)}`,
    });
    retry = render('answer-retry', {
      problems: listed(problems, 50),
      answer: fenced(excerpt(text, 100_000) || '(nothing)'),
    });
  }
}

export function answerSection(schema: object): string {
  return render('answer', { schema: JSON.stringify(schema) });
}

type Turn = Pick<Call, 'taskId' | 'attempt' | 'prompt'>;

/** One agent that got as far as its provider let it. */
async function outcomeOf(run: Session & Metered, respondent: Respondent, turn: Turn): Promise<AgentOutcome> {
  for (;;) {
    const limit = spendingLimitReached(run);
    if (limit) throw new RalphError(limit);
    const outcome = await start(run, respondent, turn);
    const { ending } = outcome;
    run.signal.throwIfAborted();
    switch (ending.kind) {
      case 'stopped':
        throw new RalphError('The agent was stopped.');
      case 'unusable':
        throw new RalphError(ending.message);
      case 'out-of-budget':
        throw new RalphError(costLimitReached(run.project.settings.limits.costUsd));
      case 'unavailable': {
        const end = await waitForProvider(run, ending);
        if (end?.kind === 'stopped') throw new RalphError(end.why);
        break;
      }
      case 'cut-off':
      case 'finished':
        run.tally.outages = 0;
        return outcome;
    }
  }
}

function start(run: Session & Metered, { lend, ...who }: Respondent, turn: Turn): Promise<AgentOutcome> {
  return lend(async (loan) => {
    const outcome = await callAgent(run, { ...who, ...turn, ...loan });
    // A command that crashed has said why on stderr alone.
    const answer = writtenAnswer(join(loan.site.place.cwd, resultPath)) ?? (outcome.answer || outcome.finalText);
    writeWhole(join(run.workspace.root, `${loan.logs}-answer.txt`), run.supervisor.mask(answer));
    return { ...outcome, answer };
  });
}

function writtenAnswer(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return undefined;
  return stats.size > longestAnswer ? '(The result file is larger than 1 MB.)' : decodeText(readFileSync(file)).text;
}
