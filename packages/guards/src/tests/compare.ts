import { posix } from 'node:path';
import type { Tree } from '../change.js';
import type { Comparison } from '../comparison.js';
import { weakening, type Finding } from '../finding.js';
import { isJavaScript } from '../paths.js';
import type { Suite } from '../syntax/index.js';
import { compareCounts } from './counts.js';
import { changedTestFiles, type TestFile, type Version } from './files.js';
import { importsOf } from './imports.js';
import { compareSuites } from './losses.js';
import { isFixture, roleOf } from './names.js';
import { isEquivalent, testOriginals } from './originals.js';
import { placeOfMoved } from './placement.js';

/** Compares tests, with their helpers, fixtures and snapshots. */
export async function compareTests(comparison: Comparison): Promise<Finding[]> {
  const files = await changedTestFiles(comparison);
  if (files.length === 0) return [];

  const findings: Finding[] = [];
  const changed = new Set<TestFile>();
  for (const file of files) {
    const { role, before, after } = file;
    if (!before) continue;
    const isMovedTest = role === 'test' && after && after.path !== before.path;
    const place = isMovedTest ? await placeOfMoved(comparison, before.path, after.path) : 'seen';
    if (after && place === 'out-of-sight' && (await holdsTests(comparison, before)))
      findings.push(weakening(before.path, `moves to ${after.path}, where it may not be run as a test`));
    if (place !== 'seen' || !(await isEquivalent(comparison, file))) changed.add(file);
  }

  const compared = files.filter((file) => (changed.has(file) || !file.before) && isComparable(file));
  const isParsed = ({ before, after }: TestFile) => isJavaScript(before?.path ?? after?.path ?? '');
  const unparsed = compared.filter((file) => !isParsed(file) && /test|script/.test(file.role));
  return [
    ...findings,
    ...(await compareParsed(comparison, compared.filter(isParsed))),
    ...compareCounts(
      unparsed.map(({ before, after }) => ({
        path: after?.path ?? before?.path ?? '',
        before: before?.text ?? '',
        after: after?.text ?? '',
      })),
    ),
    ...deletedSnapshots(files),
    ...(await testOriginals(comparison, files, changed)),
  ];
}

function isComparable({ role, before, after }: TestFile): boolean {
  const versions = [before, after].filter((version) => version !== undefined);
  return (
    role !== 'snapshot' &&
    role !== 'loaded' &&
    versions.every(({ path, text }) => text !== undefined && !isFixture(path))
  );
}

/** A file that is a test only by its folder may be a helper, which is free to move. */
async function holdsTests(comparison: Comparison, version: Version): Promise<boolean> {
  if (!isJavaScript(version.path) || version.text === undefined) return true;
  const { cases } = await suiteOf(comparison, comparison.before, version);
  return cases.some(({ kind, assertions }) => kind === 'test' || (kind === 'file' && assertions.length > 0));
}

async function compareParsed(comparison: Comparison, files: TestFile[]): Promise<Finding[]> {
  const pairs = [];
  for (const { role, before, after } of files) {
    pairs.push({
      isRun: role === 'script' || role === 'test',
      before: before && (await suiteOf(comparison, comparison.before, before)),
      after: after && (await suiteOf(comparison, comparison.after, after)),
    });
  }
  return compareSuites(pairs);
}

// Several guards ask for the same files.
const suites = new WeakMap<Tree, Map<string, { text: string; suite: Promise<Suite> }>>();

export function suiteOf(comparison: Comparison, tree: Tree, { path, text = '' }: Version): Promise<Suite> {
  const known = suites.get(tree) ?? new Map<string, { text: string; suite: Promise<Suite> }>();
  const earlier = known.get(path);
  const suite = earlier?.text === text ? earlier.suite : readWithHelpers(comparison, tree, path, text);
  suites.set(tree, known.set(path, { text, suite }));
  return suite;
}

async function readWithHelpers(comparison: Comparison, tree: Tree, path: string, text: string): Promise<Suite> {
  const isNew = (file: string) => comparison.changes.some(({ before, after }) => !before && after === file);
  const helpers = new Map<string, string>();
  for (const imported of importsOf(path, text, await tree.paths())) {
    const role = roleOf(imported);
    const source = isJavaScript(imported) && (role || isNew(imported)) ? await tree.read(imported) : undefined;
    if (source !== undefined && (role || /\bexpect\b|node:assert/.test(source))) helpers.set(imported, source);
  }
  const { readSuite } = await import('../syntax/index.js');
  return readSuite({ path, text }, helpers);
}

function deletedSnapshots(files: TestFile[]): Finding[] {
  const newSnapshots = files.map(({ role, after }) => (role === 'snapshot' ? (after?.text ?? '') : '')).join('\n');
  return files.flatMap(({ role, before, after }) => {
    if (role !== 'snapshot' || !before || (after && after.text?.trim() !== '' && roleOf(after.path) === 'snapshot'))
      return [];
    const values = [...(before.text ?? '').matchAll(/^exports\[.*\] = (`[^]*?`);$/gm)].map(([, value = '']) => value);
    const isMerged = values.length > 0 && values.every((value) => newSnapshots.includes(value));
    // What took the place of the snapshots in such a test is compared with the test.
    const test = files.find(
      (file) => file.before?.path && `${posix.basename(file.before.path)}.snap` === posix.basename(before.path),
    );
    const isUnused = test?.after?.text !== undefined && !/Match\w*(?<!Inline)Snapshot/.test(test.after.text);
    return isMerged || isUnused ? [] : [weakening(before.path, 'deletes a snapshot')];
  });
}
