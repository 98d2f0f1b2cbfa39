import { reopen, type Task } from '#core';
import { checkLayers } from '#gates';
import { progressOf } from '#state';
import { changedFiles } from '../task/handover.js';
import { buildPrompt } from '../task/prompt.js';
import type { BuildSession } from '../worker.js';
import type { Plan } from './plan.js';

/** Shows the order and the first prompt. No gate runs, so the prompt cannot yet say what is red. */
export async function dryRun(session: BuildSession, plan: Plan): Promise<void> {
  const { order, states } = plan;
  const [first] = order;
  if (first) checkLayers(session, first);
  const prompt = first && (await promptFor(session, plan, first));
  session.emit({ type: 'dry-run', order, open: states.filter(({ state }) => state === 'open').length, prompt });
}

async function promptFor(session: BuildSession, plan: Plan, task: Task): Promise<string> {
  const { journal, inputs, view, branch, reopened } = plan;
  const context = { ...session, inputs, branch: branch.name, commit: view, graph: session.workspace.graph, red: [] };
  const recorded = progressOf({ journal, project: session.project }, task);
  const progress = reopened.includes(task) ? reopen(recorded) : recorded;
  const { work } = progress;
  // git may have pruned the work, which a run would forget.
  const changed = work ? await changedFiles(inputs, work.base, work.commit).catch(() => []) : [];
  return buildPrompt(context, task, progress, changed);
}
