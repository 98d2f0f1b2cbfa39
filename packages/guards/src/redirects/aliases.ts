import { posix } from 'node:path';
import type { Tree } from '../change.js';
import type { Comparison } from '../comparison.js';
import { quote, weakening, type Finding } from '../finding.js';
import { isInside, isJavaScript } from '../paths.js';
import { resolveImport } from '../tests/imports.js';
import { roleOf } from '../tests/names.js';
import { readNearby } from '../tests/nearby.js';
import { handsOn } from './hands-on.js';
import { mayHoldAliases, readAliases, type Alias } from './read-aliases.js';

const standIn = /(^|[/._-])(stubs?|mocks?|fakes?|dummy)([/._-]|$)/i;
// No runner can load these, so each has to be given something else.
const asset = /\b(s?css|less|svg|png|jpe?g|gif)\b/;

/** Finds the aliases and entry points that lead an old import to other code, while the code that it got is still there. */
export async function compareAliases(comparison: Comparison): Promise<Finding[]> {
  const { changes, before, after } = comparison;
  const findings: Finding[] = [];
  for (const { before: from, after: path } of changes) {
    if (!path || !mayHoldAliases(path)) continue;
    const old = from ? await readAliases(from, await before.read(from)) : [];
    const known = new Set(old.map(({ name, target }) => `${name} ${target}`));
    for (const alias of await readAliases(path, await after.read(path))) {
      if (known.has(`${alias.name} ${alias.target}`) || asset.test(alias.name)) continue;
      const earlier = old.filter(({ name }) => name === alias.name);
      if (await leadsElsewhere(comparison, path, alias, earlier))
        findings.push(weakening(path, `leads imports of ${quote(alias.name)} to other code: ${alias.target}`));
    }
  }
  return findings;
}

async function leadsElsewhere(
  comparison: Comparison,
  config: string,
  alias: Alias,
  earlier: Alias[],
): Promise<boolean> {
  const { before, after, moves } = comparison;
  const files = await codeAt(after, alias.target);
  const oldFiles = (await Promise.all(earlier.map(({ target }) => codeAt(before, target)))).flat();
  const kept = new Set(oldFiles.map((file) => moves.get(file) ?? file));
  if (files.length === 0 || files.some((file) => kept.has(file))) return false;
  const [paths, oldPaths, moved] = [await after.paths(), await before.paths(), new Set(moves.values())];
  const isStandIn = files.every((file) => roleOf(file) !== undefined || standIn.test(file));
  if (isStandIn) return oldFiles.length > 0 || (await importsMatching(before, config, alias.name)).length > 0;
  if (await handsOn(after, files, paths)) return false;
  if (oldFiles.length > 0) return [...kept].some((file) => paths.has(file));
  const isNew = files.every((file) => !oldPaths.has(file) && !moved.has(file));
  return isNew && wasResolved(before, config, await importsMatching(before, config, alias.name));
}

/** A test may import what its task is yet to create, and an alias for that replaces nothing. */
async function wasResolved(tree: Tree, config: string, specifiers: string[]): Promise<boolean> {
  if (specifiers.length === 0) return false;
  const configs = await readNearby(tree, [config], mayHoldAliases);
  return specifiers.some(
    (specifier) => specifier.startsWith('.') || configs.some(({ text }) => text.includes(`"${specifier}"`)),
  );
}

/** The file that a target names, or the files of its folder. Built and installed files are not in sight. */
async function codeAt(tree: Tree, target: string): Promise<string[]> {
  const paths = await tree.paths();
  const file = resolveImport('.', `./${target}`, paths);
  const files = file ? [file] : [...paths].filter((path) => isInside(target.replace(/\/$/, ''), path));
  return files.filter((path) => isJavaScript(path) && !/\.d\.[cm]?ts$/.test(path));
}

/** The name may be a pattern of any tool, so its words are looked for in the specifiers of the old code. */
async function importsMatching(tree: Tree, config: string, name: string): Promise<string[]> {
  const wordsOf = (text: string): string[] =>
    (text.match(/[\w@#~-]+/g) ?? []).filter((word) => !/^[cm]?[jt]sx?$/.test(word));
  const words = wordsOf(name.replace(/\\\w/g, ''));
  const mayBeRelative = /^\.\.?\/|[$^\\]/.test(name);
  const files = await readNearby(tree, [config], (path) => isJavaScript(path) && isInside(posix.dirname(config), path));
  const specifiers = files.flatMap(({ text }) => text.match(/(?<=\b(?:from |import\(|require\()['"])[^'"\n]+/g) ?? []);
  return [...new Set(specifiers)].filter(
    (specifier) =>
      (mayBeRelative || !specifier.startsWith('.')) && words.every((word) => wordsOf(specifier).includes(word)),
  );
}
