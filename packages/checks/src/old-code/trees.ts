import picomatch from 'picomatch';
import { changesBetween, editTree } from '#git';
import { changedTestFiles, type Comparison, findReach, loadedByConfig } from '#guards';
import type { Candidate, CheckContext } from '#loop';
import { withoutIdleNames } from './idle.js';
import { type Layer, mayRunTests } from './layers.js';
import type { NewTest } from './new-tests.js';
import { withoutSupport } from './support.js';

/** The changed paths that the tests are about: all but tests, what supports them, and what they need to start. */
export async function codeAmong(
  { workspace }: CheckContext,
  comparison: Comparison,
  layers: Layer[],
): Promise<string[]> {
  const { changes, after } = comparison;
  const ofTests = (await changedTestFiles(comparison)).flatMap((file) => [file.before?.path, file.after?.path]);
  const commands = layers.filter(mayRunTests).flatMap((layer) => layer.commands);
  const kept = new Set([
    ...ofTests,
    ...(await findReach(after, commands)).files,
    ...(await loadedByConfig({ ...comparison, before: after, changes: changes.map((one) => ({ before: one.after })) })),
  ]);
  const isInstallInput = picomatch(workspace.dependencies.inputs, { dot: true });
  const paths = new Set(changes.flatMap((change) => [change.before ?? [], change.after ?? []].flat()));
  return withoutSupport(
    comparison,
    [...paths].filter((path) => !kept.has(path) && !isInstallInput(path)),
  );
}

export interface Trees {
  /** The candidate with its code as it was on the tip. */
  withTests: string;
  /** The same with the files of the new tests as they were. Undefined when that is the tip's own work. */
  withoutTests?: string;
}

export async function oldCodeTrees(
  context: CheckContext,
  candidate: Candidate,
  comparison: Comparison,
  { code, tests }: { code: string[]; tests: NewTest[] },
): Promise<Trees> {
  const testPaths = tests.map(({ path }) => path);
  const undone = [...code, ...testPaths];
  const isAllUndone = candidate.paths.every((path) => undone.includes(path));
  return {
    withTests: await withOldCode(context, candidate, code, await withoutIdleNames(comparison, testPaths, code)),
    withoutTests: isAllUndone ? undefined : await withOldCode(context, candidate, undone),
  };
}

/** The candidate's tree with some paths as they are on the tip, and others with a new text. */
export async function withOldCode(
  { repository }: CheckContext,
  { commit, tip }: Candidate,
  undone: string[],
  texts = new Map<string, string>(),
): Promise<string> {
  const atTip = new Map((await changesBetween(repository, tip, commit)).map(({ before }) => [before?.path, before]));
  // Removals go first, since a file may have taken the place of a folder.
  const undoing = undone
    .filter((path) => !texts.has(path))
    .map((path) => ({ path, content: atTip.get(path) }))
    .sort((a, b) => Number(a.content !== undefined) - Number(b.content !== undefined));
  return editTree(repository, commit, [
    ...undoing,
    ...[...texts].map(([path, text]) => ({ path, content: Buffer.from(text) })),
  ]);
}
