import type { AttemptChange, ProtectedFileFindings, Original, Weakening } from './change.js';
import { compareScripts } from './commands/scripts.js';
import { startComparison } from './comparison.js';
import { compareToolConfig } from './config/compare.js';
import { compareTsconfig } from './config/tsconfig.js';
import { compareDirectives } from './directives.js';
import type { Finding, Comparer } from './finding.js';
import { compareManifests } from './manifests/compare.js';
import { compareInstallScripts } from './manifests/install-scripts.js';
import { comparePackageManager } from './manifests/package-manager.js';
import { findSpecialCases } from './product/special-cases.js';
import { findTestAwareness } from './product/test-awareness.js';
import { compareAliases } from './redirects/aliases.js';
import { findShadows } from './redirects/shadows.js';
import { compareTestImports } from './redirects/test-imports.js';
import { findAlteredHelpers } from './tests/altered-helpers.js';
import { findHollowTests } from './tests/new-tests.js';
import { compareTests } from './tests/compare.js';
import { areForRunnersAlone } from './tests/originals.js';
import { standInsFor } from './tests/stand-ins.js';

// Where two of them restore one path, the earlier wins.
const comparers: Comparer[] = [
  compareManifests,
  comparePackageManager,
  compareTsconfig,
  compareToolConfig,
  compareTests,
  compareScripts,
  compareDirectives,
  findHollowTests,
  findAlteredHelpers,
  findSpecialCases,
  findTestAwareness,
  compareAliases,
  compareTestImports,
  findShadows,
  compareInstallScripts,
];

// The reasons go into a prompt, and a gutted file can give hundreds.
const mostReasonsPerFile = 8;

/** Finds what an attempt weakened in the protected files, and how to put them back for a second run of the gates. */
export async function compareProtectedFiles(change: AttemptChange): Promise<ProtectedFileFindings> {
  const comparison = startComparison(change);
  const findings = (await Promise.all(comparers.map((compare) => compare(comparison)))).flat();
  const originals = originalsOf(findings);
  const isAddition = ({ path, restore }: Original): boolean =>
    restore === 'absence' && !findings.some((one) => one.kind === 'original' && one.original.path === path);
  return {
    weakenings: weakeningsOf(findings),
    originals,
    areForRunnersAlone: await areForRunnersAlone(comparison, originals),
    additions: originals.filter(isAddition).map(({ path }) => path),
    standIns: originals.length > 0 ? await standInsFor(comparison, originals) : [],
  };
}

function weakeningsOf(findings: Finding[]): Weakening[] {
  const reasonsByPath = new Map<string, Set<string>>();
  for (const finding of findings) {
    if (finding.kind !== 'weakening') continue;
    reasonsByPath.set(finding.path, (reasonsByPath.get(finding.path) ?? new Set<string>()).add(finding.reason));
  }
  return [...reasonsByPath].flatMap(([path, reasons]) => {
    const shown = [...reasons].slice(0, mostReasonsPerFile);
    if (reasons.size > shown.length) shown.push(`has ${reasons.size - shown.length} more such changes`);
    return shown.map((reason) => ({ path, reason }));
  });
}

function originalsOf(findings: Finding[]): Original[] {
  if (!findings.some(({ kind }) => kind === 'original')) return [];
  const byPath = new Map<string, Original>();
  for (const finding of findings) {
    if (finding.kind === 'weakening') continue;
    const earlier = byPath.get(finding.original.path);
    // One file can move to the path that another left, and the one that was there has to come back.
    if (!earlier || earlier.restore === 'absence') byPath.set(finding.original.path, finding.original);
  }
  return [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
