import { posix } from 'node:path';
import picomatch from 'picomatch';
import { changesBetween, editTree, type TreeEdit } from '#git';
import type { Candidate } from '../gates/candidate.js';
import { findReach } from '../judges/commands/reach.js';
import type { Comparison } from '../judges/comparison.js';
import { loadedByConfig } from '../judges/config/loaded.js';
import { toolOf } from '../judges/config/tools.js';
import { isJavaScript } from '../judges/paths.js';
import { changedTestFiles } from '../judges/tests/files.js';
import { resolveImport } from '../judges/tests/imports.js';
import type { Run } from '../run.js';
import { type Layer, mayRunTests } from './layers.js';
import type { NewTest } from './new-tests.js';

const startsTests =
  /^((project|nx)\.json|[jt]sconfig.*\.json|\.(swcrc|babelrc|gitignore)|babel\.config\.\w+|go\.(mod|sum|work)|Cargo\.(toml|lock)|pom\.xml|(build|settings)\.gradle(\.kts)?|requirements.*\.txt|(uv|poetry|composer)\.lock|composer\.json|Gemfile(\.lock)?|Makefile|.*\.csproj)$/;

/** The changed paths that the tests are about: all but tests, what supports them, and what they need to start. */
export async function codeAmong({ workspace }: Run, comparison: Comparison, layers: Layer[]): Promise<string[]> {
  const { changes, after } = comparison;
  const ofTests = (await changedTestFiles(comparison)).flatMap((file) => [file.before?.path, file.after?.path]);
  const commands = layers.filter(mayRunTests).flatMap((layer) => layer.commands);
  const kept = new Set([
    ...ofTests,
    ...(await findReach(after, commands)).files,
    ...(await loadedByConfig({ ...comparison, before: after, changes: changes.map((one) => ({ before: one.after })) })),
  ]);
  const isInstallInput = picomatch(workspace.dependencies.inputs, { dot: true });
  return [...new Set(changes.flatMap((change) => [change.before ?? [], change.after ?? []].flat()))].filter(
    (path) => !kept.has(path) && !toolOf(path) && !isInstallInput(path) && !startsTests.test(posix.basename(path)),
  );
}

export interface Trees {
  /** The candidate with its code as it was on the tip. */
  withTests: string;
  /** The same with the files of the new tests as they were. Undefined when that is the tip's own work. */
  withoutTests?: string;
}

export async function oldCodeTrees(
  { repository }: Run,
  { commit, tip, paths }: Candidate,
  comparison: Comparison,
  { code, tests }: { code: string[]; tests: NewTest[] },
): Promise<Trees> {
  const changes = await changesBetween(repository, tip, commit);
  const atTip = new Map(changes.map(({ before }) => [before?.path, before]));
  // Removals go first, since a file may have taken the place of a folder.
  const undo = (undone: string[]): TreeEdit[] =>
    undone
      .map((path) => ({ path, content: atTip.get(path) }))
      .sort((a, b) => Number(a.content !== undefined) - Number(b.content !== undefined));
  const added = new Set(code.filter((path) => !atTip.has(path)));
  const idle = await Promise.all(tests.map(({ path }) => withoutIdleImports(comparison, path, added)));
  const undone = [...code, ...tests.map(({ path }) => path)];
  return {
    withTests: await editTree(repository, commit, [...undo(code), ...idle.flat()]),
    withoutTests: paths.every((path) => undone.includes(path))
      ? undefined
      : await editTree(repository, commit, undo(undone)),
  };
}

const importStatement =
  /^(?:import\s+(?:([^'";]+?)\s+from\s+)?|(?:await import|require)\()['"](\.[^'"]*)['"]\)?;?(?=[ \t]*(\/\/.*)?\r?$)/gm;

/** A test that imports a new file and uses nothing of it would fail on the old code whatever it asserts. */
async function withoutIdleImports({ after }: Comparison, path: string, added: Set<string>): Promise<TreeEdit[]> {
  const text = isJavaScript(path) ? await after.read(path) : undefined;
  if (text === undefined) return [];
  const used = new Set(text.replace(importStatement, '').match(/[\w$]+/g));
  const rest = text.replace(importStatement, (statement, clause: string | undefined, specifier: string) => {
    const names = clause?.match(/[\w$]+/g)?.filter((name) => name !== 'as' && name !== 'type') ?? [];
    return resolveImport(path, specifier, added) && !names.some((name) => used.has(name)) ? '' : statement;
  });
  return rest === text ? [] : [{ path, content: Buffer.from(rest) }];
}
