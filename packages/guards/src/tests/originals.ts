import { posix } from 'node:path';
import type { FileChange, Original, Tree } from '../change.js';
import type { Comparison } from '../comparison.js';
import { inAnyRerun, rerunWith, type Finding } from '../finding.js';
import { isInside, isJavaScript } from '../paths.js';
import type { TestFile, Version } from './files.js';
import { followAliases, resolveImport, rewriteImports, specifierFor } from './imports.js';
import { isNamedAsTest, isTestFile, roleOf } from './names.js';
import { movesInRerun } from './rerun.js';

// Go and pytest load all their test files into one process, so what a new one does on loading holds for the old ones.
const actsOnLoad =
  /^func (TestMain|init)\(|^(sys\.(exit|modules)|os\._exit|pytest\.exit|setattr\(|(mock\.)?patch\b.*\.start\(|\w+(\.\w+)+ *=)/m;

const directive = /(@ts-|eslint[- ]|biome-ignore|type: *ignore|noqa|nolint).*/g;
const typeTest =
  /\b(expectTypeOf|assertType|assert_type|expect(Not)?(Type|Assignable|Error)|satisfies)\b|@ts-expect-error|\bExpect</;

/** Whether a file does just what it did: it was reformatted, or moved, or follows something that moved. */
export async function isEquivalent(comparison: Comparison, { before, after }: TestFile): Promise<boolean> {
  // U+FFFD stands for any byte that is not valid UTF-8, so the texts can be equal where the files are not.
  if (before?.text === undefined || after?.text === undefined || before.text.includes('\uFFFD')) return false;
  if (!isJavaScript(before.path) || roleOf(before.path) === 'snapshot') {
    return plain(before.path, before.text) === plain(after.path, after.text);
  }
  const { moves } = comparison;
  const followed = withAliasesFollowed(comparison, before.text, after);
  const old = rewriteImports(before.path, followed, await comparison.before.paths(), (path) => moves.get(path) ?? path);
  const now = rewriteImports(after.path, after.text, await comparison.after.paths(), (path) => path);
  if (old === now) return true;
  const { isSameProgram } = await import('../syntax/index.js');
  return isSameProgram({ path: before.path, text: old }, { path: after.path, text: now });
}

/** Puts the tests back as they were. `changed` holds the old files that are not provably equivalent. */
export async function testOriginals(
  comparison: Comparison,
  files: TestFile[],
  changed: Set<TestFile>,
): Promise<Finding[]> {
  const standing = await movesInRerun(comparison);
  const oldTests = [...(await comparison.before.paths())].filter(isTestFile);
  const findings: Finding[] = [];
  for (const file of files) {
    const { before, after, role } = file;
    if (before) {
      const original = await originalOf(comparison, before, after, standing);
      const isDisplaced = after && after.path !== original.path;
      const finding = changed.has(file) && !(await onlyGainsCases(comparison, file)) ? rerunWith : inAnyRerun;
      // A reformatted file stays, since a formatting gate may have asked for it, unless what it imports goes back.
      if (changed.has(file) || isDisplaced || standing.size < comparison.moves.size) findings.push(finding(original));
      if (isDisplaced) findings.push(finding({ path: after.path, restore: 'absence' }));
    } else if (after && !(await comparison.isInNewProject(after.path))) {
      // A project's first tests stay, because its runner would fail for want of any.
      const project = await comparison.after.projectOf(after.path);
      if (!oldTests.some((test) => isInside(project, test))) continue;
      const actsOnOthers = role === 'setup' || (!isJavaScript(after.path) && actsOnLoad.test(after.text ?? ''));
      findings.push((actsOnOthers ? rerunWith : inAnyRerun)({ path: after.path, restore: 'absence' }));
    }
  }
  return findings;
}

/** Whether the old cases of a file run just as they did, so that the gates' own run has shown how they fare. */
async function onlyGainsCases(comparison: Comparison, { role, before, after }: TestFile): Promise<boolean> {
  if (role !== 'test' || !after || before?.path !== after.path || !isJavaScript(after.path)) return false;
  if (before.text === undefined || after.text === undefined || before.text.includes('\uFFFD')) return false;
  const { effectsOf, importsOfGrowth } = await import('../syntax/index.js');
  const { path } = after;
  const specifiers = importsOfGrowth({ path, text: before.text }, { path, text: after.text });
  if (!specifiers?.some((specifier) => !specifier.startsWith('node:'))) return specifiers !== undefined;

  // A module that is loaded for the first time must not help the old cases, nor may a changed one that it could lead to.
  const effectsIn = async (tree: Tree, file?: string): Promise<string[]> =>
    file && isJavaScript(file) ? effectsOf({ path: file, text: (await tree.read(file)) ?? '' }) : [];
  const paths = await comparison.after.paths();
  const imported = specifiers.flatMap((specifier) => resolveImport(path, specifier, paths) ?? []);
  const changed = comparison.changes.filter((change) => change.after && !isNamedAsTest(change.after));
  for (const change of [...imported.map((one): FileChange => ({ after: one })), ...changed]) {
    const old = await effectsIn(comparison.before, change.before);
    if ((await effectsIn(comparison.after, change.after)).some((effect) => !old.includes(effect))) return false;
  }
  return true;
}

/** Whether only a runner of tests can tell these files from the attempt's. A linter or a compiler judges some tests too. */
export async function areForRunnersAlone({ before, after }: Comparison, originals: Original[]): Promise<boolean> {
  for (const { path } of originals) {
    const texts = [await before.read(path), await after.read(path)];
    const [old, now] = texts.map((text) => text?.match(directive)?.join('\n'));
    if (!roleOf(path) || old !== now || typeTest.test(texts[0] ?? '') || /-d\.\w+$|\.tst\./.test(path)) return false;
  }
  return true;
}

async function originalOf(
  comparison: Comparison,
  before: Version,
  after: Version | undefined,
  standing: ReadonlyMap<string, string>,
): Promise<Original> {
  if (before.text === undefined) return { path: before.path, restore: 'file' };
  const path = standing.get(before.path) ?? before.path;
  const text = !isJavaScript(path)
    ? before.text
    : rewriteImports(
        before.path,
        withAliasesFollowed(comparison, before.text, after),
        await comparison.before.paths(),
        (target, specifier) =>
          path === before.path && !standing.has(target)
            ? specifier
            : specifierFor(path, standing.get(target) ?? target, target, specifier),
      );
  return path === before.path && text === before.text ? { path, restore: 'file' } : { path, restore: 'text', text };
}

function withAliasesFollowed({ moves }: Comparison, text: string, after: Version | undefined): string {
  const sourceMoved = [...moves.keys()].some((path) => isJavaScript(path) && !roleOf(path));
  return sourceMoved && after?.text ? followAliases(text, after.text) : text;
}

/** Line ends and blank lines mean nothing in code, but a fixture or a snapshot may be compared byte for byte. */
function plain(path: string, text: string): string {
  if (!isTestFile(path) || posix.extname(path) === '') return text;
  return text.replace(/[ \t]*\r?\n(\s*\n)*/g, '\n').trimEnd();
}
