import { posix } from 'node:path';
import { type GateResult, hasPassed, ownerOf } from '#core';
import { type Kind, kindOf } from '#gates';
import { findReach, isTestFile, treeOf } from '#guards';
import { snapshot } from '#inputs';
import { type Candidate, type CheckContext, gatesIn } from '#loop';
import { checkOf, type LayerCheck } from '#project';

/** A check as far as it, or some of its tests, passed on the new code. */
export interface Layer extends LayerCheck {
  kind: Kind;
  commands: { command: string; cwd: string }[];
  green: GateResult[];
}

export const mayRunTests = ({ kind }: Layer): boolean => kind === 'tests' || kind === 'unknown';

/** The layers that the new tests passed in, and the builds among them, in order. */
export async function planLayers(context: CheckContext, candidate: Candidate): Promise<Layer[]> {
  const { commit, paths, survey, evidence } = candidate;
  const gates = gatesIn(evidence);
  const tree = treeOf(snapshot(context.repository, commit));
  const testNames = paths.filter(isTestFile).map((path) => posix.basename(path));
  const layers: Layer[] = [];
  for (const check of evidence.flatMap((one) => one.layers ?? [])) {
    const { name, target, command } = check.layer;
    // The task's own check is meant to fail before the task, whatever the tests do.
    if (check.expected && !testNames.some((test) => command?.includes(test))) continue;
    const green = gates.filter(
      (result) => checkOf([check], result) && (hasPassed(result) || result.tests?.some(hasPassed)),
    );
    const projects = check.projects.filter((project) => green.some((result) => result.project === project));
    const commands =
      target === undefined
        ? [{ command, cwd: '.' }]
        : projects.flatMap((project) => survey.graph.get(project)?.targets[target]?.commands ?? []);
    const given = name === command || check.expected ? '' : name;
    const kind = kindOf(target ?? given, (await findReach(tree, commands)).invocations);
    if (projects.length > 0 && kind !== 'static') layers.push({ ...check, projects, kind, commands, green });
  }
  return layers;
}

/** The tests that a layer may run for one of its projects. A target runs those of its project, or of no project that has it. */
export function testsFor<T extends { path: string }>(
  { layer, projects }: Layer,
  project: string,
  tests: T[],
  { survey }: Candidate,
  own: string,
): T[] {
  if (layer.target === undefined) return tests;
  return tests.filter(({ path }) => {
    const owner = ownerOf(survey.graph, path);
    if (owner && survey.graph.get(owner)?.targets[layer.target]) return owner === project && projects.includes(owner);
    return project === own || survey.graph.get(project)?.root === '.';
  });
}
