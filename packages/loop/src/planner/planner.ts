import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentOutcome, checkAgent, reportsCost, runAgent } from '#agents';
import { decodeText, RalphError } from '#config';
import { excerpt } from '#process';
import { writeWhole } from '../files.js';
import { budgetLeft, costLimitReached, limitReached, type Metered } from '../limits.js';
import { render } from '../prompt/template.js';
import { waitForProvider } from '../provider.js';
import { resultPath } from '../result.js';
import { logPath, type Session } from '../run.js';
import { fenced, listed } from '../text.js';
import { type Form, readAnswer } from './answer.js';
import type { View } from './view.js';
import { inPlannerWorktree } from './worktree.js';

export interface Question<T> extends Form<T> {
  /** Its `RALPH_TASK_ID`, and the name of its logs. */
  id: string;
  /** Without the form of the answer, which is added. */
  prompt: string;
}

const longestAnswer = 1024 * 1024;

/** Puts questions to fresh, read-only agents, all within one run's limits. */
export class Planner {
  readonly #run: Session & Metered;

  constructor(
    session: Session,
    private readonly view: View,
  ) {
    const { project, workspace, emit } = session;
    const { agent, limits, attempts } = project.settings;
    checkAgent(agent, workspace.root, workspace.here().env);
    this.#run = { ...session, options: {}, tally: { iterations: 0, waitedMs: 0, outages: 0 } };
    const cost = limits.costUsd === undefined ? 'no cost limit' : `$${limits.costUsd}`;
    emit({
      type: 'notice',
      text: `Planner: ${[agent.name, agent.model].filter(Boolean).join(' ')}. Limits: ${attempts} attempts per answer, ${limits.attemptSeconds} s per attempt, ${limits.idleSeconds} s idle, ${cost}`,
    });
    if (limits.costUsd !== undefined && !reportsCost(agent))
      emit({ type: 'warning', text: `The ${agent.name} agent reports no cost, so limits.costUsd cannot hold.` });
  }

  /** Undefined when the agent reports none. */
  get costUsd(): number | undefined {
    return this.#run.tally.costUsd;
  }

  /** Returns an answer that fits its form. One that does not goes to a fresh agent, with what is wrong. */
  async ask<T>(question: Question<T>): Promise<T> {
    const { project, emit } = this.#run;
    const { attempts } = project.settings;
    let retry = '';
    for (let attempt = 1; ; attempt++) {
      const prompt = `${[question.prompt, retry, answerSection(question.schema)].filter(Boolean).join('\n\n')}\n`;
      const { ending, answer: text, finalText } = await this.#outcome(question.id, attempt, prompt);
      const read = await readAnswer(text, question);
      // An agent that was cut off may have said something that fits, such as an empty list, on its way.
      if ('answer' in read && ending.kind === 'finished') return read.answer;
      const problems = ending.kind === 'cut-off' ? [ending.why] : 'problems' in read ? read.problems : [];
      if (attempt >= attempts) {
        const said = finalText && !text.includes('{') ? `\nIt said: ${finalText}` : '';
        throw new RalphError(
          `The planner gave no usable answer in ${attempts} ${attempts === 1 ? 'attempt' : 'attempts'}. The last one:\n${listed(problems)}${said}\nPrompts and answers are in ${logPath(this.#run, '')}/. Run again, or try another agent or model.`,
        );
      }
      emit({ type: 'warning', text: `The answer is refused, and a fresh agent is told why:\n${listed(problems, 5)}` });
      retry = render('answer-retry', {
        problems: listed(problems, 50),
        answer: fenced(excerpt(text, 100_000) || '(nothing)'),
      });
    }
  }

  /** One agent that got as far as its provider let it. */
  async #outcome(id: string, attempt: number, prompt: string): Promise<AgentOutcome> {
    const run = this.#run;
    for (;;) {
      const limit = limitReached(run);
      if (limit) throw new RalphError(limit.why);
      const outcome = await this.#start(id, attempt, prompt);
      const { ending, costUsd } = outcome;
      if (costUsd !== undefined) run.tally.costUsd = (run.tally.costUsd ?? 0) + costUsd;
      // Nx ends the agent a moment before it signals the executor, and that must not be taken for a crash.
      if (ending.kind === 'cut-off') await sleep(500);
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

  #start(id: string, attempt: number, prompt: string): Promise<AgentOutcome> {
    const run = this.#run;
    const { project, workspace, supervisor, signal, emit } = run;
    return inPlannerWorktree(run, this.view, async ({ place, worktree }) => {
      const logs = join(workspace.root, logPath(run, `${id}-${++run.tally.iterations}`));
      const resultFile = join(place.cwd, resultPath);
      writeWhole(`${logs}-prompt.md`, supervisor.mask(prompt));
      const outcome = await runAgent({
        agent: project.settings.agent,
        role: 'planner',
        project: project.name,
        taskId: id,
        attempt,
        prompt,
        ...place,
        worktreeRoot: worktree.root,
        checkout: workspace.root,
        resultFile,
        limits: project.settings.limits,
        budgetUsd: budgetLeft(run),
        log: `${logs}-agent.log`,
        signal,
        supervisor,
        onActivity: (line) => emit({ type: 'activity', line }),
      });
      // A command that crashed has said why on stderr alone.
      const answer = writtenAnswer(resultFile) ?? (outcome.answer || outcome.finalText);
      writeWhole(`${logs}-answer.txt`, supervisor.mask(answer));
      return { ...outcome, answer };
    });
  }
}

export function answerSection(schema: object): string {
  return render('answer', { schema: JSON.stringify(schema) });
}

function writtenAnswer(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return undefined;
  return stats.size > longestAnswer ? '(The result file is larger than 1 MB.)' : decodeText(readFileSync(file)).text;
}
