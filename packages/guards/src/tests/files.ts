import { couldBeScript, isShellScript } from '../commands/reach.js';
import type { Tree } from '../change.js';
import type { Comparison } from '../comparison.js';
import { loadedByConfig } from '../config/loaded.js';
import { supportsCheck } from './check-support.js';
import { helpsTests } from './helper-files.js';
import { isFixture, roleOf, testFolderOf, type Role } from './names.js';

export interface Version {
  path: string;
  /** Undefined for a binary or very large file. */
  text: string | undefined;
}

/** A changed file that is part of the tests, a script that a gate runs and that is written like one, or a file that a configuration loads. */
export interface TestFile {
  role: Role | 'script' | 'loaded';
  before?: Version;
  after?: Version;
}

const known = new WeakMap<Comparison, Promise<TestFile[]>>();

export function changedTestFiles(comparison: Comparison): Promise<TestFile[]> {
  const files = known.get(comparison) ?? findChangedTestFiles(comparison);
  known.set(comparison, files);
  return files;
}

async function findChangedTestFiles(comparison: Comparison): Promise<TestFile[]> {
  const files: TestFile[] = [];
  const loaded = await loadedByConfig(comparison);
  for (const { before, after } of comparison.changes) {
    const oldRole =
      before === undefined
        ? undefined
        : ((await roleBefore(comparison, before)) ?? (loaded.has(before) ? 'loaded' : undefined));
    const role = oldRole ?? (after === undefined ? undefined : await roleIn(comparison.after, after));
    // Source that moves in among the tests is still what the old tests import.
    if (!role || (before && !oldRole && role !== 'test')) continue;
    files.push({
      role,
      before: before && oldRole ? { path: before, text: await comparison.before.read(before) } : undefined,
      after: after ? { path: after, text: await comparison.after.read(after) } : undefined,
    });
  }
  return files;
}

async function roleBefore(comparison: Comparison, path: string): Promise<TestFile['role'] | undefined> {
  const role = await roleIn(comparison.before, path);
  if (role === 'test') return role;
  if (!couldBeScript(path) || !(await comparison.reach()).files.has(path))
    return (
      role ??
      ((await supportsCheck(comparison, path)) || (await helpsTests(comparison.before, path)) ? 'support' : undefined)
    );
  return isShellScript(path, (await comparison.before.read(path)) ?? '') ? undefined : 'script';
}

/** A folder with a manifest of its own is a project, whose name does not turn its sources into helpers. */
async function roleIn(tree: Tree, path: string): Promise<Role | undefined> {
  const role = roleOf(path);
  const folder = role === 'support' && !isFixture(path) ? testFolderOf(path) : undefined;
  const isLibrary =
    folder !== undefined && /(utils?|helpers?|support)$/.test(folder) && (await tree.projectOf(path)) === folder;
  return isLibrary ? undefined : role;
}
