import { RalphError } from '#config';
import type { Rejection } from '#core';
import { hiddenFiles } from '#git';
import { whyItEnded } from '#process';
import { limitsFor, needsGraph } from '#project';
import { type GraphFile, haveSameEdges } from '#workspace';
import { warnOfConfinement } from '#worktrees';
import type { Survey } from './baseline.js';
import type { GateContext } from './context.js';

/** Surveys the gate worktree while it shows no agent's work, so a failure is the user's to mend. */
export async function surveyTip(context: GateContext, tip: string): Promise<Survey> {
  const { project } = context;
  const survey = await surveyGate(context, tip, tip);
  if ('failure' in survey)
    throw new RalphError(
      `Nx cannot read the workspace as it is committed in ${tip.slice(0, 7)}. ${survey.failure}\n\nIf it needs files that you have not committed, commit them.`,
    );
  if (!survey.graph.has(project.name))
    throw new RalphError(
      `Nx finds no project ${project.name} in commit ${tip.slice(0, 7)}. Commit the files that define it.`,
    );
  return survey;
}

/** Surveys what the gate worktree shows. `graphFile` is its graph, where Nx has just made that. */
export async function surveyGate(
  context: GateContext,
  base: string,
  head: string,
  graphFile?: GraphFile,
): Promise<(Survey & { affected: string[] }) | { failure: string }> {
  const { workspace, gateSite, repository, signal } = context;
  if (!needsGraph(context)) return { graph: workspace.graph, affected: [], hidden: [] };
  const surveyed = await workspace.survey(gateSite.place, { base, head, graphFile }, limitsFor(context, 'graph'));
  signal.throwIfAborted();
  if ('failure' in surveyed) {
    await warnOfConfinement(context, gateSite, surveyed.failure.output, head);
    return { failure: `\`nx show projects\` ${whyItEnded(surveyed.failure)}.\n${surveyed.failure.output}` };
  }
  return { ...surveyed, hidden: await hiddenFiles(repository, gateSite.worktree) };
}

/** The graph of a candidate with some of its code or tests as they are on the tip, where that is sure to be its own. */
export function graphOfVariant({ baseline }: GateContext, { graphFile }: Survey): GraphFile | undefined {
  const onTip = baseline.survey.graphFile;
  return onTip && graphFile && haveSameEdges(onTip, graphFile) ? graphFile : undefined;
}

/** A commit, and how Nx sees it. */
export interface Surveyed {
  commit: string;
  survey: Survey & { affected: string[] };
}

/** The gate worktree must show the commit. */
export async function surveyCommit(
  context: GateContext,
  base: string,
  commit: string,
  graphFile?: GraphFile,
): Promise<Surveyed | { rejection: Rejection }> {
  const survey = await surveyGate(context, base, commit, graphFile);
  return 'failure' in survey
    ? { rejection: { kind: 'gate', summary: 'Nx can no longer read the workspace.', detail: survey.failure } }
    : { commit, survey };
}
