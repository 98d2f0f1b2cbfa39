import { failingTests, gateName, gateRejection, ownerOf } from '#core';
import { existingIn, graphOfVariant, kindOfCheck } from '#gates';
import { editTree } from '#git';
import { isJavaScript, isNamedAsTest, isTestFile } from '#guards';
import type { Candidate, CheckContext, Originals } from '#loop';
import { checksBehind, type LayerCheck } from '#project';
import { type GateVerdict, judgeRound } from './judge-round.js';
import { passingOnlyWithChange } from './old-verifications.js';

/** How a candidate fails with its tests and definitions as they were, if it does. */
export async function failureWithOriginals(
  context: CheckContext,
  candidate: Candidate,
  checks: LayerCheck[],
  originals: Originals,
  useCache: boolean,
): Promise<GateVerdict | undefined> {
  const { commit, label } = candidate;
  const { forLayers, forVerifications, areForRunnersAlone } = originals;
  const existed = existingIn(
    context.baseline.survey.graph,
    checks.filter(({ expected }) => !expected),
  );
  const text = areForRunnersAlone
    ? '  The attempt changes tests, so those first run as they were'
    : '  The attempt changes what judges it, so the gates first run with those files as they were';
  context.emit({ type: 'notice', text });
  const round = {
    tree: await editTree(context.repository, commit, forLayers),
    checks: existed,
    label: `${label}-originals`,
    caption: areForRunnersAlone ? 'with the old tests' : 'with the old files',
    graphFile: areForRunnersAlone ? graphOfVariant(context, candidate.survey) : undefined,
    useCache,
  };
  const tests = areForRunnersAlone ? oldTests(context, candidate, existed, originals) : { only: undefined };
  let layers = await judgeRound(context, candidate, { ...round, ...tests });
  if (tests.only && !isConclusive(layers, tests.only))
    layers = await judgeRound(context, candidate, { ...round, checks: runnersAmong(context, existed) });
  if (layers.rejection) return layers;
  const failures = await passingOnlyWithChange(context, candidate, checks, forVerifications);
  return failures.length > 0 ? { gates: failures, blamed: failures, rejection: gateRejection(failures) } : undefined;
}

/** A run of a few files may fail for being that, as under a threshold of coverage, and may pass for running none of them. */
function isConclusive({ gates, blamed, rejection }: GateVerdict, files: string[]): boolean {
  if (rejection) return blamed.some((failure) => failingTests(failure).length > 0);
  const ran = new Set(gates.flatMap(({ tests = [] }) => tests).map(({ file }) => file));
  // A runner that reports nothing is not narrowed either.
  return ran.size === 0 ? gates.every(({ tests }) => !tests) : files.every((file) => ran.has(file));
}

/** Where no file that goes back acts on another, those files alone. */
function oldTests(
  context: CheckContext,
  { survey: { graph } }: Candidate,
  all: LayerCheck[],
  { forLayers }: Originals,
): { checks: LayerCheck[]; only?: string[] } {
  const paths = forLayers.flatMap(({ path, content }) => (content ? path : []));
  const standAlone =
    paths.length > 0 && forLayers.every(({ path }) => isNamedAsTest(path) && isTestFile(path) && isJavaScript(path));
  if (!standAlone) return { checks: runnersAmong(context, all) };
  const owners = paths.map((path) => ownerOf(graph, path) ?? '');
  const mayRunThem = ({ layer: { target = '' } }: LayerCheck, project: string): boolean =>
    owners.includes(project) || !owners.every((owner) => graph.get(owner)?.targets[target]);
  return { checks: runnersAmong(context, all, mayRunThem), only: paths };
}

/** The layers that may run tests, with what they need. */
function runnersAmong(
  { baseline }: CheckContext,
  all: LayerCheck[],
  isWanted: (check: LayerCheck, project: string) => boolean = () => true,
): LayerCheck[] {
  const gates = all.flatMap((check) => {
    const mayRunTests = ['tests', 'unknown'].includes(kindOfCheck(check));
    return check.projects
      .filter((project) => isWanted(check, project))
      .map((project) => ({ project, layer: check.layer.name }))
      .filter((gate) => mayRunTests || baseline.results.get(gateName(gate))?.tests);
  });
  return gates.length > 0 ? checksBehind(all, gates) : all;
}
