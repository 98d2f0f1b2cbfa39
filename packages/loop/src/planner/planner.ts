import { checkAgent, reportsCost } from '#agents';
import { RalphError } from '#config';
import { ask, type Question, type Respondent } from '../calls/ask.js';
import { limitReached, type Metered } from '../limits.js';
import { logPath, type Session } from '../run.js';
import { listed } from '../text.js';
import type { View } from './view.js';
import { inPlannerWorktree } from './worktree.js';

/** Puts questions to fresh, read-only agents, all within one run's limits. */
export class Planner {
  readonly #run: Session & Metered;

  constructor(
    session: Session,
    private readonly view: View,
  ) {
    const { project, workspace, emit } = session;
    const { planner: agent, limits, attempts } = project.settings;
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

  async ask<T>(question: Question<T>): Promise<T> {
    const run = this.#run;
    const { planner: agent, attempts } = run.project.settings;
    const lend: Respondent['lend'] = (work) => {
      const limit = limitReached(run);
      if (limit) throw new RalphError(limit.why);
      const logs = logPath(run, `${question.id}-${++run.tally.iterations}`);
      return inPlannerWorktree(run, this.view, (site) => work({ site, logs }));
    };
    const reply = await ask(run, { agent, role: 'planner', lend }, question);
    if ('answer' in reply) return reply.answer;
    throw new RalphError(
      `The planner gave no usable answer in ${attempts} ${attempts === 1 ? 'attempt' : 'attempts'}. The last one:\n${listed(reply.problems)}${reply.said ? `\nIt said: ${reply.said}` : ''}\nPrompts and answers are in ${logPath(run, '')}/. Run again, or try another agent or model.`,
    );
  }
}
