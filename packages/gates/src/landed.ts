import { RalphError } from '#config';
import type { GateResult, Graph } from '#core';
import type { LayerCheck } from '#project';
import { prepareTip } from '#worktrees';
import type { GateContext } from './context.js';
import { type Round, runRound } from './round.js';
import { surveyGate } from './survey.js';

/** Runs all the layers on a commit that has landed. */
export async function runOnTip(
  context: GateContext,
  commit: string,
  checks: LayerCheck[],
  label: string,
  options: Partial<Pick<Round, 'useCache' | 'startsWith' | 'only'>> = {},
): Promise<GateResult[]> {
  const contents = { head: commit, tree: commit, tip: commit };
  const results = await runRound(context, {
    contents,
    checks,
    label,
    useCache: true,
    endsRound: () => false,
    ...options,
  });
  if ('failure' in results)
    throw new RalphError(
      `The gates cannot run on ${commit.slice(0, 7)}, which no agent has touched. ${results.failure}`,
    );
  return results;
}

/** Runs those of the checks that an earlier commit has, without the cache. What is new cannot have been red. */
export async function runOnEarlier(
  context: GateContext,
  commit: string,
  checks: LayerCheck[],
  label: string,
  only?: string[],
): Promise<GateResult[]> {
  if (checks.length === 0) return [];
  const graph = commit === context.baseline.tip ? context.baseline.survey.graph : await graphAt(context, commit);
  return runOnTip(context, commit, existingIn(graph, checks), label, { useCache: false, only });
}

/** The checks, for those of their projects and targets that a graph has. */
export function existingIn(graph: Graph, checks: LayerCheck[]): LayerCheck[] {
  return checks
    .map(({ layer, projects, ...rest }) => ({
      ...rest,
      graph,
      layer,
      projects: projects.filter((name) => (layer.target ? graph.get(name)?.targets[layer.target] : graph.has(name))),
    }))
    .filter(({ projects }) => projects.length > 0);
}

async function graphAt(context: GateContext, commit: string): Promise<Graph> {
  await prepareTip(context.gateSite, commit);
  const survey = await surveyGate(context, commit, commit);
  return 'failure' in survey ? new Map() : survey.graph;
}
