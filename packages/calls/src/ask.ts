import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentOutcome } from '#agents';
import { type Agent, decodeLossy, RalphError, writeWhole } from '#config';
import { fenced, listed, stoppedByUser } from '#core';
import { render } from '#inputs';
import { excerpt } from '#process';
import { type Form, readAnswer } from './answer.js';
import { type Call, callAgent, type CallOutcome, resultPath } from './call.js';
import { budgetSpent, spendingLimitReached } from './limits.js';
import type { AgentContext } from './meter.js';
import { chooseAgent, noteEnding } from './provider.js';
import { label } from './roster.js';

export interface Question<T> extends Form<T> {
  /** Its `RALPH_TASK_ID`. */
  id: string;
  /** Without the form of the answer, which is added. */
  prompt: string;
  /** Takes its place once an agent has run out of context. */
  shortPrompt?: string;
}

/** Who answers, and where. */
export interface Respondent extends Pick<Call, 'agent' | 'role' | 'live' | 'env' | 'mayRead'> {
  /** The attempt that the question is about. Without it, the tries at an answer are the attempts. */
  attempt?: number;
  /** Lends a worktree to one agent, and discards what it changes there. */
  lend: <T>(work: (loan: Pick<Call, 'site' | 'logs' | 'images'>) => Promise<T>) => Promise<T>;
}

/** `problems` is what was wrong with the last try, and `said` its words if it held no JSON. `by` may be a fallback. */
export type Reply<T> = { by: Agent } & ({ answer: T } | { problems: string[]; said?: string });

const longestAnswer = 1024 * 1024;

/** Gets an answer that fits its form from an agent whose edits are discarded. One that does not goes to a fresh agent, with what is wrong. */
export async function ask<T>(context: AgentContext, respondent: Respondent, question: Question<T>): Promise<Reply<T>> {
  let retry = '';
  let overflowed = false;
  for (let tries = 1; ;) {
    const opening = overflowed ? [question.shortPrompt ?? question.prompt, render('overflow')] : [question.prompt];
    const prompt = `${[...opening, retry, answerSection(question.schema)].filter(Boolean).join('\n\n')}\n`;
    const turn = { taskId: question.id, attempt: respondent.attempt ?? tries, prompt };
    const { ending, answer: text, finalText, by } = await outcomeOf(context, respondent, turn);
    if (ending.kind === 'cut-off' && ending.contextFull && !overflowed) {
      overflowed = true;
      retry = '';
      context.emit({ type: 'warning', text: `${ending.why} A fresh one is asked, and no attempt is spent.` });
      continue;
    }
    const read = await readAnswer(text, question);
    // An agent that was cut off may have said something that fits, such as an empty list, on its way.
    if ('answer' in read && ending.kind === 'finished') return { ...read, by };
    const problems = ending.kind === 'cut-off' ? [ending.why] : 'problems' in read ? read.problems : [];
    if (tries++ >= context.project.settings.attempts)
      return { by, problems, said: text.includes('{') ? undefined : finalText };
    context.emit({
      type: 'warning',
      text: `The answer is refused, and a fresh agent is told why:\n${listed(problems, 5)}`,
    });
    retry = render('answer-retry', {
      problems: listed(problems, 50),
      answer: fenced(excerpt(text, overflowed ? 4000 : 100_000) || '(nothing)'),
    });
  }
}

export function answerSection(schema: object): string {
  return render('answer', { schema: JSON.stringify(schema) });
}

type Turn = Pick<Call, 'taskId' | 'attempt' | 'prompt' | 'outgrown'>;

/** One agent that got as far as its provider let it. */
async function outcomeOf(
  context: AgentContext,
  respondent: Respondent,
  turn: Turn,
): Promise<AgentOutcome & { by: Agent }> {
  for (;;) {
    const limit = spendingLimitReached(context);
    if (limit) throw new RalphError(limit);
    const choice = chooseAgent(context, { ...respondent, ...turn });
    if (choice.kind === 'stopped') throw new RalphError(choice.why);
    if (choice.kind === 'wait') {
      await choice.wait();
      if (context.control.request() === 'stop') throw new RalphError(stoppedByUser);
      continue;
    }
    const { chosen } = choice;
    if (chosen.isSpare)
      context.emit({ type: 'notice', text: `  ${label(chosen)} stands in as the ${respondent.role}` });
    const outcome = await start(context, { ...respondent, agent: chosen.agent }, turn);
    context.signal.throwIfAborted();
    noteEnding(context, chosen, outcome.ending);
    switch (outcome.ending.kind) {
      case 'stopped':
      case 'out-of-budget':
        if (!outcome.share) throw new RalphError(budgetSpent(context));
        turn = { ...turn, outgrown: outcome.share };
        break;
      case 'unusable':
      case 'unavailable':
        break;
      case 'cut-off':
      case 'finished':
        return { ...outcome, by: chosen.agent };
    }
  }
}

function start(context: AgentContext, { lend, ...who }: Respondent, turn: Turn): Promise<CallOutcome> {
  return lend(async (loan) => {
    const resultFile = (): string => loan.site.worktree.file(resultPath);
    // One that came with the commit would be taken for this agent's answer.
    rmSync(resultFile(), { force: true, recursive: true });
    const outcome = await callAgent(context, { ...who, ...turn, ...loan });
    // A command that crashed has said why on stderr alone.
    const answer = writtenAnswer(resultFile()) ?? (outcome.answer || outcome.finalText);
    writeWhole(join(context.workspace.root, `${loan.logs}-answer.txt`), context.supervisor.mask(answer));
    // Plans and specs are made of it, and those are committed.
    return { ...outcome, answer: context.supervisor.mask.onlyLong(answer) };
  });
}

function writtenAnswer(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return undefined;
  return stats.size > longestAnswer ? '(The result file is larger than 1 MB.)' : decodeLossy(readFileSync(file));
}
