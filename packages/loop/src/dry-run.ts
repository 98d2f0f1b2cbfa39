import { progressOf, reopen } from './progress.js';
import { buildPrompt } from './prompt/prompt.js';
import type { Session } from './run.js';
import type { Plan } from './start/plan.js';
import { checkLayers } from './start/preflight.js';

/** Shows the order and the first prompt. No gate runs, so the prompt cannot yet say what is red. */
export async function dryRun(session: Session, plan: Plan): Promise<void> {
  const { order, states, journal, inputs, view } = plan;
  const [first] = order;
  if (first) checkLayers(session, first);
  const context = { ...session, inputs, branch: plan.branch.name, graph: session.workspace.graph, red: [] };
  const progress = first && progressOf({ journal, project: session.project }, first);
  const prompt =
    first &&
    progress &&
    (await buildPrompt(context, first, plan.reopened.includes(first) ? reopen(progress) : progress, view));
  session.emit({ type: 'dry-run', order, open: states.filter(({ state }) => state === 'open').length, prompt });
}
