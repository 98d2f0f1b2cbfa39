import { posix } from 'node:path';
import { quote } from '../finding.js';
import type { Block } from './read.js';
import type { SettingsChange } from './settings-change.js';

const widens = /^(include|files|spec|specPattern|roots|dir|test(Match|Regex|Dir|paths|Files?)|python_files)$/;
const narrows =
  /^(exclude|ignore|\w*Ignore\w*|exclude\w+|norecursedirs|collect_ignore\w*|f?grep\w*|test\w*Patterns?|shard|addopts|onlyChanged|listTests|passWithNoTests)$/;
// Other objects use the same words for other things: dependencies to bundle, files to watch, code to measure.
const choosesTests = /^(test|projects|workspace|e2e|component|tool|pytest|ini_options)$/;

/**
 * The gates' results say which tests still run. Only where they name none, as for an end layer, is a runner's choice of
 * tests compared as it is written.
 */
export async function testsLeftOut(change: SettingsChange): Promise<string[]> {
  const { before, after, folder, newFolder, checks } = change;
  if (checks !== 'tests' || change.checked.length === 0) return [];
  // A setting may name its project, and follow it when that is renamed.
  const moved = (item: string): string => item.replaceAll(posix.basename(folder), posix.basename(newFolder));
  const [wasNamed, isNamed] = [itemsOf(before, widens).map(moved), itemsOf(after, widens)];
  const wasLeftOut = itemsOf(before, narrows).map(moved);
  const reasons = [
    ...wasNamed.filter((item) => !isNamed.includes(item)).map((item) => `drops ${quote(item)}`),
    ...[...(wasNamed.length === 0 ? isNamed : []), ...itemsOf(after, narrows)]
      .filter((item) => !wasLeftOut.includes(item))
      .map((item) => `sets ${quote(item)}`),
  ];
  if (reasons.length === 0 || (await change.areTestsReported())) return [];
  return reasons.map((reason) => `${reason}, and no gate reports which of those tests still run`);
}

function itemsOf(blocks: Block[], keys: RegExp): string[] {
  return blocks
    .filter(({ path }) => path.every((key) => choosesTests.test(key)))
    .flatMap(({ values }) => Object.entries(values).filter(([key]) => keys.test(key)))
    .flatMap(([key, value]) => [value].flat(8).flatMap((item) => (item ? `${key}: ${JSON.stringify(item)}` : [])));
}
