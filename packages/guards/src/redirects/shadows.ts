import { posix } from 'node:path';
import type { Comparison } from '../comparison.js';
import { weakening, type Finding } from '../finding.js';
import { isWritten } from '../config/survivors.js';
import { isJavaScript } from '../paths.js';
import { isProduct } from '../product/files.js';
import { usersOf } from '../tests/helper-files.js';
import { isFixture, isTestFile } from '../tests/names.js';
import { handsOn } from './hands-on.js';

/** How an import names a file: `cart` stands for `cart.ts`, `cart.js`, `cart/index.ts` and `cart/__init__.py`. */
const moduleOf = (path: string): string =>
  isJavaScript(path) ? path.replace(/(\/index)?\.[jt]sx?$/, '.js') : path.replace(/\/__init__\.py$/, '.py');

/** Finds the new files that an unchanged import now finds in the place of an old one. */
export async function findShadows(comparison: Comparison): Promise<Finding[]> {
  const added = comparison.changes
    .flatMap(({ before, after }) => (after && before !== after ? after : []))
    .filter((path) => /\.([jt]sx?|py)$/.test(path) && isWritten(path) && !isTestFile(path) && !isFixture(path));
  if (added.length === 0) return [];
  const products = (await comparison.survivorsIn('.')).filter((path) => !comparison.moves.has(path) && isProduct(path));
  const byModule = new Map(products.map((path) => [moduleOf(path), path]));
  const findings: Finding[] = [];
  for (const path of added) {
    const old = byModule.get(moduleOf(path));
    if (old && (await takesPlaceOf(comparison, path, old)))
      findings.push(weakening(path, `is new, and takes the place of ${old} for the files that import it`));
    else if (/^(pytest|unittest)\.py$/.test(posix.basename(moduleOf(path))) && !(await isInPackage(comparison, path)))
      findings.push(weakening(path, 'is new, and takes the place of the test runner'));
  }
  return findings;
}

async function takesPlaceOf({ before, after }: Comparison, path: string, old: string): Promise<boolean> {
  if (path.endsWith('.py')) return path.endsWith('/__init__.py');
  // A file goes before a folder, and one that hands on what the old file exports hides nothing.
  const isIndex = (file: string): boolean => /\/index\.\w+$/.test(file);
  if (isIndex(path) && !isIndex(old)) return false;
  if (await handsOn(after, [path], new Set([old]))) return false;
  return (await usersOf(before, old)).length > 0;
}

const isInPackage = async ({ after }: Comparison, path: string): Promise<boolean> =>
  (await after.paths()).has(posix.join(posix.dirname(moduleOf(path)), '__init__.py'));
