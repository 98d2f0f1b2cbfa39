import type { Flag } from '#core';
import type { AlteredDefinition } from '../change.js';
import type { Comparison } from '../comparison.js';
import { quote, weakening, type Finding } from '../finding.js';
import { isJavaScript } from '../paths.js';
import { alteredPythonDefinitions } from '../python/definitions.js';
import { suiteOf } from './compare.js';
import { changedTestFiles, type TestFile } from './files.js';
import { hasOwnTests } from './helper-files.js';
import { isFixture, isNamedAsTest } from './names.js';
import { isEquivalent } from './originals.js';

/** Finds the rewritten parts of test helpers that decide whether a test passes. A helper is free to gain more. */
export async function findAlteredHelpers(comparison: Comparison): Promise<Finding[]> {
  return (await alterationsOf(comparison))
    .filter(({ decides }) => decides)
    .map(({ path, name, line }) => weakening(path, `is a test helper, and changes ${quote(name)} (line ${line})`));
}

/** The other rewritten parts only set tests up. The rerun with the old helper contests them if the gates need them. */
export async function flagAlteredHelpers(comparison: Comparison): Promise<Flag[]> {
  return (await alterationsOf(comparison))
    .filter(({ decides }) => !decides)
    .map(({ path, name, line }) => ({ path, line, reason: `is a test helper, and changes ${quote(name)}` }));
}

async function alterationsOf(comparison: Comparison): Promise<(AlteredDefinition & { path: string })[]> {
  const alterations = [];
  for (const file of await changedTestFiles(comparison)) {
    const { before, after } = file;
    if (before?.text === undefined || after?.text === undefined || !(await isHelper(comparison, file))) continue;
    if ((await isEquivalent(comparison, file)) || (await hasOwnTests(comparison.before, before.path))) continue;
    const altered = isJavaScript(before.path)
      ? (await import('../syntax/index.js')).alteredDefinitions(
          { path: before.path, text: before.text },
          { path: after.path, text: after.text },
        )
      : alteredPythonDefinitions(before.text, after.text);
    alterations.push(...altered.map((definition) => ({ ...definition, path: after.path })));
  }
  return alterations;
}

async function isHelper(comparison: Comparison, { role, before }: TestFile): Promise<boolean> {
  if (!before || isFixture(before.path) || isNamedAsTest(before.path)) return false;
  // Such files are the product of a library of test utilities.
  if (
    /(^|[/_-])test(ing)?([_-]\w+)*$/.test(await comparison.before.projectOf(before.path)) &&
    before.path.includes('/src/')
  )
    return false;
  if (!isJavaScript(before.path)) return before.path.endsWith('.py') && (role === 'support' || role === 'setup');
  if (role !== 'test') return role === 'support' || role === 'setup';
  // Any file in a test folder may be a test. One that exports functions and declares no test is not.
  const { cases } = await suiteOf(comparison, comparison.before, before);
  return cases.some(({ kind }) => kind === 'helper') && !cases.some(({ kind }) => kind === 'test');
}
