import {
  type Assertion,
  type Case,
  changedTestFiles,
  type Comparison,
  isCode,
  isEquivalent,
  isJavaScript,
  suiteOf,
  type TestFile,
  type Version,
} from '#guards';
import { addedByText, type Addition } from './unparsed.js';

/** A file with a test that the old code never had to pass. */
export interface NewTest {
  path: string;
  /** That of its project, with a slash at its end. Empty for the workspace root. */
  folder: string;
  titles: string[];
}

const lacks = {
  'no new test': 'has no new test case and no new assertion',
  'only a skipped test': 'adds only tests that are skipped',
  'no assertion': 'adds no assertion that could fail. To import something, or to see that it exists, tests nothing',
};
const inSourceTest = /#\[(\w+::)?test\b|\bimport\.meta\.vitest\b/;

/** `passedOver` has a sentence for each changed file that might be taken for a new test, and is none. */
export async function findNewTests(comparison: Comparison): Promise<{ tests: NewTest[]; passedOver: string[] }> {
  const all = await changedTestFiles(comparison);
  const files = all.filter(({ role }) => role === 'test' || role === 'script');
  // Cases may move between files.
  const old: Case[] = [];
  for (const { before } of files)
    if (before && isJavaScript(before.path)) old.push(...(await suiteOf(comparison, comparison.before, before)).cases);
  const [tests, passedOver]: [NewTest[], string[]] = [[], []];
  for (const file of files) {
    const { before, after } = file;
    if (!after) continue;
    const addition: Addition = (await isEquivalent(comparison, file))
      ? { lack: 'no new test' }
      : isJavaScript(after.path)
        ? await addedCases(comparison, after, old)
        : addedByText(before?.text ?? '', after.text ?? '');
    if ('lack' in addition) passedOver.push(`${after.path} ${lacks[addition.lack]}.`);
    else {
      const folder = `${await comparison.after.projectOf(after.path)}/`.replace(/^\.\/$/, '');
      tests.push({ path: after.path, folder, titles: addition.titles });
    }
  }
  return { tests, passedOver: [...passedOver, ...(await testsInSource(comparison, all))] };
}

async function addedCases(comparison: Comparison, version: Version, old: Case[]): Promise<Addition> {
  const cases = (await suiteOf(comparison, comparison.after, version)).cases.filter(({ kind }) => kind !== 'helper');
  const imported = new Set((version.text?.match(importClauses) ?? []).join(' ').match(/[\w$]+/g));
  const checks = ({ assertions }: Case): Assertion[] =>
    assertions.filter(
      ({ fault, strength, written, expectsError }) =>
        !fault && !(strength === 1 && !expectsError && imported.has(/^([\w$]+)[\w$.]*$/.exec(written)?.[1] ?? '')),
    );
  const added = cases.filter((now) => !old.some((before) => isSameCase(before, now)));
  // The rows of a table that cannot be read may be what is new.
  const openEnded = cases.filter((now) => checks(now).some(({ isOpenEnded }) => isOpenEnded));
  const real = [...(added.some(({ kind }) => kind === 'test') ? [] : openEnded), ...added].filter(
    (now) => now.skip < 2 && checks(now).length > 0,
  );
  if (real.length > 0) return { titles: real.filter((now) => added.includes(now)).map(({ title }) => title) };
  if (added.some(({ skip }) => skip === 2)) return { lack: 'only a skipped test' };
  return { lack: added.some(({ kind }) => kind === 'test') || cases.length === 1 ? 'no assertion' : 'no new test' };
}

const importClauses =
  /(?<=\bimport\s)[^'";]+(?=\sfrom\s)|(?<=\b(const|let|var)\s)[^=;]+(?==\s*(require|await import)\()/g;

/** A new title, a new place or fewer assertions make no new test. To be no longer skipped does. */
function isSameCase(before: Case, now: Case): boolean {
  const claim = ({ subject, expected, strength }: Assertion): string => [subject, expected, strength].join('\0');
  const claims = new Set(before.assertions.map(claim));
  const title = new Set(now.title.toLowerCase().split(/\W+/));
  return (
    before.skip <= now.skip &&
    (now.assertions.length > 0 || before.title === now.title) &&
    now.assertions.every((assertion) => claims.has(claim(assertion))) &&
    [...now.words].every((word) => before.words.has(word) || title.has(word))
  );
}

async function testsInSource({ changes, after }: Comparison, files: TestFile[]): Promise<string[]> {
  const paths = changes
    .flatMap((change) => change.after ?? [])
    .filter((path) => isCode(path) && !files.some((file) => file.after?.path === path));
  const texts = await Promise.all(paths.map((path) => after.read(path)));
  return paths
    .filter((_, index) => inSourceTest.test(texts[index] ?? ''))
    .map(
      (path) =>
        `${path} holds its tests beside the code, so they cannot be run on the old code. Put the new test in a file of its own, in Rust under tests/.`,
    );
}
