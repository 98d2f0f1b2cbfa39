import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FileChange, Original } from '../change.js';
import { followMoves } from '../commands/moves.js';
import type { Comparison } from '../comparison.js';
import { rerunWith, weakening, type Finding } from '../finding.js';
import { parseJson } from '../json.js';
import { foldersAbove, isJavaScript } from '../paths.js';
import { movesInRerun } from '../tests/rerun.js';
import { sectionsOf } from './plain-text.js';
import { readSettings } from './read.js';
import { compareSettings } from './rules.js';
import type { SettingsChange } from './settings-change.js';
import { survivorsFor } from './survivors.js';
import { toolOf, type Tool } from './tools.js';
import { isTsconfig } from './tsconfig.js';

/** Compares the configuration of test runners and linters. */
export async function compareToolConfig(comparison: Comparison): Promise<Finding[]> {
  const toolFor = (path: string | undefined) =>
    path === undefined ? undefined : (toolOf(path) ?? namedByGate(comparison, path));
  const changes = pairConversions(
    comparison.changes.flatMap(({ before, after }): FileChange[] =>
      toolFor(before)?.family === toolFor(after)?.family ? [{ before, after }] : [{ before }, { after }],
    ),
  );
  const findings: Finding[] = [];
  for (const { before, after } of changes) {
    const tool = toolFor(before ?? after);
    if (tool && before && after) findings.push(...(await findingsOfEdit(comparison, tool, before, after)));
    else if (tool && before) findings.push(...(await findingsOfDeletion(comparison, tool, before)));
    else if (tool && after) findings.push(...(await findingsOfAddition(comparison, tool, after)));
  }
  return findings;
}

function namedByGate({ gates }: Comparison, path: string): Tool | undefined {
  const isOthers = isTsconfig(path) || /(^|\/)(package|project|nx)\.json$/.test(path);
  return gates.configFiles.includes(path) && !isOthers
    ? { family: path, names: /$^/, checks: 'tests', language: /./, reports: !/e2e/.test(path) }
    : undefined;
}

/** A file that went and one of its family that came in the same folder are one configuration in a new format. */
function pairConversions(changes: FileChange[]): FileChange[] {
  const placeOf = (path = '') =>
    toolOf(path) && !/ignore$|\.py$/.test(path) ? `${toolOf(path)?.family} ${posix.dirname(path)}` : undefined;
  const added = new Set(changes.filter(({ before, after }) => !before && placeOf(after)));
  const taken = new Set<FileChange>();
  const paired = changes.map((change) => {
    const place = change.after ? undefined : placeOf(change.before);
    const counterpart = place && [...added].find((other) => !taken.has(other) && placeOf(other.after) === place);
    if (!counterpart) return change;
    taken.add(counterpart);
    return { before: change.before, after: counterpart.after };
  });
  return paired.filter((change) => !taken.has(change));
}

async function findingsOfEdit(comparison: Comparison, tool: Tool, before: string, after: string): Promise<Finding[]> {
  const [oldText, newText] = [await comparison.before.read(before), await comparison.after.read(after)];
  if (oldText === undefined || newText === undefined) return [rerunWith({ path: before, restore: 'file' })];
  const [folder, newFolder] = [posix.dirname(before), posix.dirname(after)];
  const followed = followMoves(oldText, await movesInRerun(comparison), folder, newFolder);
  const isConverted = posix.basename(before) !== posix.basename(after);
  const restored = isConverted ? followed : await withOldPart(tool, after, followed, newText);
  if (await isSameConfig(after, restored, newText)) return [];

  // An ignore file that was folded into this one brings its patterns along.
  const ignoreFile = posix.join(folder, '.eslintignore');
  const isFolded =
    tool.family === 'lint' && comparison.changes.some((change) => change.before === ignoreFile && !change.after);
  const reasons = await compareSettings({
    before: [
      ...(await readSettings(before, oldText, tool)),
      ...(isFolded ? await readSettings(ignoreFile, await comparison.before.read(ignoreFile)) : []),
    ],
    after: await readSettings(after, newText, toolOf(after)),
    elsewhere: tool.checks === 'code' ? await changedAbove(comparison, tool, after) : undefined,
    ...(await survivorsFor(comparison, tool, folder, newFolder)),
  });
  const old: Original =
    restored === oldText ? { path: before, restore: 'file' } : { path: before, restore: 'text', text: restored };
  // In a new folder, the old text would have wrong paths to everything outside it.
  const originals: Original[] =
    folder !== newFolder ? [] : isConverted ? [old, { path: after, restore: 'absence' }] : [old];
  return [...reasons.map((reason) => weakening(after, reason)), ...originals.map(rerunWith)];
}

/** The changed configurations of the same family that a file may inherit from. */
async function changedAbove(comparison: Comparison, tool: Tool, path: string): Promise<SettingsChange['elsewhere']> {
  const isAbove = (other: string) =>
    other !== path && foldersAbove(path).includes(posix.dirname(other)) && toolOf(other)?.family === tool.family;
  const read = async (side: 'before' | 'after') => {
    const paths = comparison.changes.flatMap((change) => change[side] ?? []).filter(isAbove);
    const settings = paths.map(async (other) => readSettings(other, await comparison[side].read(other), toolOf(other)));
    return (await Promise.all(settings)).flat();
  };
  return { before: await read('before'), after: await read('after') };
}

async function findingsOfDeletion(comparison: Comparison, tool: Tool, path: string): Promise<Finding[]> {
  const { checked } = await survivorsFor(comparison, tool, posix.dirname(path));
  const settings = await readSettings(path, await comparison.before.read(path), tool);
  const isEmpty = tool.part !== undefined && settings.every(({ values }) => Object.keys(values).length === 0);
  if (checked.length === 0 || isEmpty || path.endsWith('ignore')) return [];
  const folders = foldersAbove(path);
  const changed = new Set(comparison.changes.map(({ after }) => after));
  // Its work may have gone to a file further up, or have long been done by another tool's file beside it.
  const hasHeir = [...(await comparison.after.paths())].some(
    (other) =>
      (changed.has(other) ? folders : folders.slice(0, 1)).includes(posix.dirname(other)) &&
      toolOf(other)?.family === tool.family &&
      !other.endsWith('ignore'),
  );
  const reasons =
    hasHeir || path.endsWith('.py')
      ? []
      : [`deletes the configuration of a ${tool.checks === 'tests' ? 'test runner' : 'linter'}`];
  return [...reasons.map((reason) => weakening(path, reason)), rerunWith({ path, restore: 'file' })];
}

async function findingsOfAddition(comparison: Comparison, tool: Tool, path: string): Promise<Finding[]> {
  if (await comparison.isInNewProject(path)) return [];
  const survivors = await survivorsFor(comparison, tool, posix.dirname(path));
  const folders = foldersAbove(path);
  const earlier = [...(await comparison.before.paths())].filter(
    (other) => folders.includes(posix.dirname(other)) && toolOf(other)?.family === tool.family,
  );
  const wasInUse = earlier.length > 0 || tool.needsNoConfig === true || (await isStartedByGate(comparison, tool));
  if (survivors.checked.length === 0 || !wasInUse) return [];

  const text = (await comparison.after.read(path)) ?? '';
  const restored = tool.part ? await withOldPart(tool, path, '', text) : undefined;
  if (restored === text) return [];
  // A variant such as vitest.e2e.config.ts acts only where a command names it.
  const isVariant = isJavaScript(path) && !/^\.?\w+(\.(config|workspace|projects))?\.\w+$/.test(posix.basename(path));
  if (isVariant) return [];
  const inherited = await Promise.all(
    earlier.map(async (other) => {
      const blocks = await readSettings(other, await comparison.before.read(other), toolOf(other));
      // The globs of a file further up count from another folder.
      return posix.dirname(other) === survivors.folder
        ? blocks
        : blocks.filter((block) => block.path.includes('rules'));
    }),
  );
  const own = await readSettings(path, text, tool);
  const reasons = (await compareSettings({ before: inherited.flat(), after: own, ...survivors })).filter(
    (reason) => !/^(removes|drops)/.test(reason),
  );
  const original: Original =
    restored === undefined ? { path, restore: 'absence' } : { path, restore: 'text', text: restored };
  return [...reasons.map((reason) => weakening(path, reason)), rerunWith(original)];
}

async function isStartedByGate(comparison: Comparison, { programs }: Tool): Promise<boolean> {
  const { invocations } = await comparison.reach();
  return invocations.some(({ program, args }) => [program, ...args].some((word) => programs?.test(word)));
}

/** The new text with as much of the old as is protected. */
async function withOldPart({ part }: Tool, path: string, before: string, after: string): Promise<string> {
  if (part === undefined) return before;
  if (typeof part === 'string') {
    if (!before.includes(part) && !after.includes(part)) return after;
    const { withPropertyOf } = await import('../syntax/index.js');
    const restored = withPropertyOf(part, { path, text: before }, { path, text: after }) ?? before;
    // The part may name constants that stand outside it.
    const settingsOf = async (text: string) =>
      (await readSettings(path, text, { part })).flatMap(({ values }) => Object.entries(values));
    return isDeepStrictEqual(await settingsOf(restored), await settingsOf(before)) ? restored : before;
  }
  const [old, now] = [sectionsOf(before, part), sectionsOf(after, part)];
  return withoutComments(old.inside) === withoutComments(now.inside)
    ? after
    : `${now.outside.trimEnd()}\n\n${old.inside}`;
}

async function isSameConfig(path: string, a: string, b: string): Promise<boolean> {
  if (a === b) return true;
  if (/\.jsonc?$/.test(path)) return isDeepStrictEqual(parseJson(a), parseJson(b));
  if (!isJavaScript(path)) return withoutComments(a) === withoutComments(b);
  const { isSameProgram } = await import('../syntax/index.js');
  return isSameProgram({ path, text: a }, { path, text: b });
}

const withoutComments = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => /^\s*[^#\s]/.test(line))
    .join('\n');
