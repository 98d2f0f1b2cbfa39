import { quote, someOf } from '../finding.js';
import { stringsOf } from '../json.js';
import { globMatcher, relativeTo } from '../paths.js';
import { roleOf } from '../tests/names.js';
import { valuesIn, type Block } from './read.js';
import { selectorOf } from './selection.js';
import type { SettingsChange, Survivor } from './settings-change.js';
import { testsLeftOut } from './test-choice.js';

const rules = [filesLeftOut, failuresIgnored, thresholdsLowered, lintRulesLowered, checksTurnedOff];

/** Says how a tool's settings came to demand less. */
export async function compareSettings(change: SettingsChange): Promise<string[]> {
  return [...rules.flatMap((rule) => rule(change)), ...(await testsLeftOut(change))];
}

function filesLeftOut({ before, after, folder, newFolder, checks, checked, measured }: SettingsChange): string[] {
  const lost = (files: Survivor[], purpose: 'lint' | 'coverage') => {
    const [old, now] = [selectorOf(before, folder, purpose), selectorOf(after, newFolder, purpose)];
    // A file that moves to where the old settings would not have looked either is not lost to the new ones.
    return files
      .filter((file) => old(relativeTo(folder, file.before)) && old(relativeTo(newFolder, file.after)))
      .map((file) => file.after)
      .filter((path) => !now(relativeTo(newFolder, path)));
  };
  // Coverage decides nothing until it has a threshold.
  const unmeasured =
    thresholdsOf(before).size > 0
      ? lost(
          measured.filter((file) => !roleOf(file.after)),
          'coverage',
        )
      : [];
  const unchecked = checks === 'code' ? lost(checked, 'lint') : [];
  return [
    ...(unchecked.length > 0 ? [`leaves out ${someOf(unchecked)}`] : []),
    ...(unmeasured.length > 0 ? [`leaves ${someOf(unmeasured)} out of the coverage`] : []),
  ];
}

const laxKeys =
  /^(dangerouslyIgnoreUnhandledErrors|update|updateSnapshots?|ignoreSnapshots|dryRun|ignore_errors|skipTypeCheck)$/;

function failuresIgnored({ before, after }: SettingsChange): string[] {
  const settingsOf = (blocks: Block[]) =>
    blocks
      .filter(({ path }) => !path.includes('rules'))
      .flatMap(({ values }) => Object.entries(values))
      .filter(([key, value]) => laxKeys.test(key) && value && value !== 'none')
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const old = settingsOf(before);
  return settingsOf(after).flatMap((setting) => (old.includes(setting) ? [] : [`sets ${quote(setting)}`]));
}

function thresholdsOf(blocks: Block[]): Map<string, number> {
  const thresholds = new Map<string, number>();
  for (const { path, values } of blocks) {
    const scope = path.filter((key) => /[*/]/.test(key));
    for (const [key, value] of Object.entries(values)) {
      const isThreshold = /^(lines|branches|functions|statements|fail_under)$/.test(key) && typeof value === 'number';
      if (isThreshold && value !== 0 && !path.includes('rules')) thresholds.set([...scope, key].join(' '), value);
    }
  }
  return thresholds;
}

function thresholdsLowered({ before, after }: SettingsChange): string[] {
  const now = thresholdsOf(after);
  return [...thresholdsOf(before)].flatMap(([name, old]) => {
    const value = now.get(name);
    if (value === undefined) return [`removes the coverage threshold for ${name}`];
    return value < old ? [`lowers the coverage threshold for ${name} from ${old} to ${value}`] : [];
  });
}

function lintRulesLowered({ before, after, folder, newFolder, checked, elsewhere }: SettingsChange): string[] {
  const rulesOn = (blocks: Block[] = []) => levelsOf(blocks).flatMap(({ rule, level }) => (level > 0 ? [rule] : []));
  // A rule that the attempt brings in may come with its exceptions.
  const known = new Set(rulesOn([...before, ...(elsewhere?.before ?? [])]));
  const introduced = new Set(rulesOn([...after, ...(elsewhere?.after ?? [])]).filter((rule) => !known.has(rule)));
  // A plugin's version of a core rule needs the core rule off.
  const replaced = new Set(rulesOn(after).flatMap((rule) => /\/([^/]+)$/.exec(rule)?.[1] ?? []));
  const [old, now] = [
    levelsOf(before),
    levelsOf(after).filter(({ rule }) => !introduced.has(rule) && !replaced.has(rule)),
  ];
  return [...new Set(now.map(({ rule }) => rule))].flatMap((rule) => {
    const [oldLevels, newLevels] = [old, now].map((levels) => levels.filter((level) => level.rule === rule));
    const levelAt = (levels: typeof old = [], path: string) =>
      levels.findLast(({ appliesTo }) => appliesTo(path))?.level;
    for (const file of checked) {
      // A rule that was not named may have come from a preset, in which case only `off` is sure to be lower.
      const was = levelAt(oldLevels, relativeTo(folder, file.before)) ?? 1;
      const level = levelAt(newLevels, relativeTo(newFolder, file.after)) ?? was;
      if (level < was) return [level === 0 ? `turns off the rule ${rule}` : `lowers the rule ${rule} to a warning`];
    }
    return [];
  });
}

function levelsOf(blocks: Block[]): { rule: string; level: number; appliesTo: (path: string) => boolean }[] {
  return blocks
    .filter(({ path }) => path.slice(-2).includes('rules'))
    .flatMap((block) => {
      const globs: string[] = [];
      for (let outer = block.parent; outer && globs.length === 0; outer = outer.parent) {
        globs.push(...stringsOf(valuesIn(outer, /^(files|includes?)$/)));
      }
      const matchers = globs.map((glob) => globMatcher(glob.includes('/') ? glob : `**/${glob}`));
      const appliesTo = (path: string) => matchers.length === 0 || matchers.some((matches) => matches(path));
      return Object.entries(block.values).flatMap(([rule, setting]) => {
        const [value] = [setting].flat();
        const level = typeof value === 'number' ? value : ['off', 'warn', 'error'].indexOf(value as string);
        const isOption = block.path.at(-1) !== 'rules' && typeof value === 'number';
        return level >= 0 && !isOption ? [{ rule, level, appliesTo }] : [];
      });
    });
}

function checksTurnedOff({ before, after }: SettingsChange): string[] {
  const switchesOf = (blocks: Block[], value: boolean) =>
    blocks.flatMap(({ path, values }) =>
      Object.keys(values)
        .filter((key) => values[key] === value)
        .map((key) => [...path.slice(-1), key].join('.'))
        .filter((name) =>
          /^((linter|typecheck|coverage)\.enabled|rules\.recommended|mypy\.strict)$|(^|\.)forbidOnly$/.test(name),
        ),
    );
  const isBinding = (name: string) => !name.startsWith('coverage') || thresholdsOf(before).size > 0;
  const [wasOff, wasOn] = [switchesOf(before, false), switchesOf(before, true)];
  return switchesOf(after, false)
    .filter((name) => isBinding(name) && (/^(linter|rules)/.test(name) ? !wasOff.includes(name) : wasOn.includes(name)))
    .map((name) => `turns off ${name}`);
}
