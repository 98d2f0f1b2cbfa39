import { gateName, type GateResult, listed } from '#core';
import { commitsWithTrailer } from '#git';
import { planChecks } from '#project';
import { prepareTip } from '#worktrees';
import type { GateContext } from './context.js';
import { recallTip, rememberTip } from './green-tip.js';
import { runOnTip } from './landed.js';
import { surveyTip } from './survey.js';

/** The regression check. It runs before the first task, and again when someone else has moved the branch. */
export async function checkTip(context: GateContext, tip: string): Promise<void> {
  const { baseline, emit, project } = context;
  if (baseline.tip === tip) return;
  const recalled = baseline.tip === undefined ? recallTip(context) : undefined;
  const known = baseline.tip ?? recalled?.commit;
  const isKnownGreen = baseline.red().length === 0 && (known === tip || (await hasOnlyTasksSince(context, known, tip)));
  baseline.tip = undefined;
  baseline.results.clear();
  await prepareTip(context.gateSite, tip);
  const survey = await surveyTip(context, tip);
  baseline.survey = survey;
  if (isKnownGreen && recalled) {
    emit({
      type: 'notice',
      text: `${project.name} has passed its gates on this branch, so they do not run again first`,
    });
    for (const path of recalled.byproducts) baseline.byproducts.add(path);
    baseline.gatesChangeSetup = recalled.gatesChangeSetup;
    baseline.isRecalled = true;
  }
  if (isKnownGreen) return void (baseline.tip = tip);
  baseline.isRecalled = false;
  emit({ type: 'notice', text: `Checking ${project.name} as it is on the branch` });
  const checks = planChecks(context, survey.graph, [], ['task']);
  const results = await runOnTip(context, tip, checks, 'regression', { graphFile: survey.graphFile });
  for (const result of results) baseline.results.set(gateName(result), result);
  baseline.tip = tip;
  baseline.gatesChangeSetup = context.gateSite.firstTouched() !== undefined;
  emit({ type: 'checked', purpose: 'regression', results });
  await noteByproducts(context, results);
  rememberTip(context);
  for (const hooks of context.hooks) await hooks.onTip?.(context, tip);
}

/** Another project's tasks were gated with all that they affect. */
async function hasOnlyTasksSince(
  { repository }: GateContext,
  known: string | undefined,
  tip: string,
): Promise<boolean> {
  // The commit of an earlier run may be gone.
  const tasks =
    known === undefined ? [] : await commitsWithTrailer(repository, 'Ralph-Task', [`${known}..${tip}`]).catch(() => []);
  return (
    tasks.at(-1)?.commit === tip && tasks.every(({ parent }, index) => parent === (tasks[index - 1]?.commit ?? known))
  );
}

/** What a failing gate writes may be the very file that it lacks, such as a snapshot, so only a green round counts. */
export async function noteByproducts({ baseline, gateSite, emit }: GateContext, results: GateResult[]): Promise<void> {
  if (results.some(({ status }) => status === 'failed' || status === 'red-before')) return;
  const stray = await gateSite.worktree.strayFiles([...gateSite.kept, ...gateSite.copies, 'node_modules', '.nx']);
  if (stray.length > 0 && baseline.byproducts.size === 0)
    emit({
      type: 'notice',
      text: `The gates write files that git does not ignore. They stay out of the commits; add them to .gitignore:\n${listed(stray, 5)}`,
    });
  for (const path of stray) baseline.byproducts.add(path);
}
