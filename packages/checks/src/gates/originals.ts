import { failingTests, gateRejection, ownerOf } from '#core';
import { existingIn, graphOfVariant, kindOfCheck } from '#gates';
import { editTree } from '#git';
import { isJavaScript, isTestFile } from '#guards';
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
  const tests = areForRunnersAlone ? oldTests(candidate, existed, originals) : {};
  let layers = await judgeRound(context, candidate, { ...round, ...tests });
  // A run of a few files may fail for being that, as under a threshold of coverage.
  if (tests.only && layers.rejection && !layers.blamed.some((failure) => failingTests(failure).length > 0))
    layers = await judgeRound(context, candidate, { ...round, checks: tests.checks ?? existed });
  if (layers.rejection) return layers;
  const failures = await passingOnlyWithChange(context, candidate, checks, forVerifications);
  return failures.length > 0 ? { gates: failures, blamed: failures, rejection: gateRejection(failures) } : undefined;
}

/** The layers that may run tests, with what they need. Where no file that goes back acts on another, those files alone. */
function oldTests(
  { survey: { graph } }: Candidate,
  all: LayerCheck[],
  { forLayers }: Originals,
): { checks?: LayerCheck[]; only?: string[] } {
  const paths = forLayers.flatMap(({ path, content }) => (content ? path : []));
  const standAlone = paths.length > 0 && forLayers.every(({ path }) => isTestFile(path) && isJavaScript(path));
  const owners = paths.map((path) => ownerOf(graph, path) ?? '');
  const gates = all
    .filter((check) => ['tests', 'unknown'].includes(kindOfCheck(check)))
    .flatMap(({ layer: { name, target = '' }, projects }) => {
      const isByOwner = standAlone && owners.every((owner) => graph.get(owner)?.targets[target]);
      return projects.filter((one) => !isByOwner || owners.includes(one)).map((project) => ({ project, layer: name }));
    });
  return gates.length > 0 ? { checks: checksBehind(all, gates), only: standAlone ? paths : undefined } : {};
}
