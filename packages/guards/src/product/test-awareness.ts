import { posix } from 'node:path';
import type { Comparison } from '../comparison.js';
import { quote, weakening, type Finding } from '../finding.js';
import { foldersAbove } from '../paths.js';
import { importsOf } from '../tests/imports.js';
import { isNamedAsTest, roleOf, testFolderOf } from '../tests/names.js';
import { addedTo } from '../text/added.js';
import { matchesIn, readCode, type Line } from '../text/code.js';
import { editsOf, isProduct, type Edit } from './files.js';

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

// What only a test runner sets or defines.
const runnersMark = anyOf(
  /\b(?:VITEST(?:_WORKER_ID|_POOL_ID)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER))\b(?!['"\]]* *(?:=[^=]|:))/,
  /\b__vitest_\w+|\b(?:window|global|globalThis)\??\.(?:Cypress|jest|vi|describe|expect)\b(?! *=[^=])/,
  /\btypeof (?:jest|vi|describe|it|expect) *[!=]=+ *['"](?:undefined|function|object)/,
  /\bimport\.meta\.vitest\b(?!\) *\{\s*const \{|;)|\btesting\.Testing\(\)|"test\.v"|\bcfg!\(test\)/,
);
// What tells a program how it was started, and who called it.
const surroundings =
  /\b(?:process\.(?:env(?!\.(?!\w*ENV|MODE\b|\w*TEST|npm_)\w)|argv|execArgv)|import\.meta\.env|require\.main|environ|[gG]etenv|sys\.(?:argv|modules)|os\.Args|NODE_ENV|(?:extract|format)_stack|_getframe|currentframe)\b|\.stack\b|\.(?:env|nodeEnv) *[!=]=/;
const namesTests =
  /['"](?!--spec)[-_./\\|(]*(?:test(?:ing|s)?|spec|jest|vitest|pytest|unittest|mocha)(?:[-_./\\|)][\w./\\|)]*)?['"]/i;
const compares = /[!=]=|\b(?:in|includes|[sS]tarts[wW]ith|[eE]nds[wW]ith|indexOf|match|Contains|HasSuffix)\b|\.test\(/;
const mayAsk = new RegExp(
  `${runnersMark}|${namesTests.source}|/[^\\s/]*(test|jest)[^\\s/]*/\\w*\\.test\\(|\`test\``,
  'i',
);

/** Finds new code that asks whether it is under test, or that reads the tests' own files. */
export async function findTestAwareness(comparison: Comparison): Promise<Finding[]> {
  // The scripts of a workspace may well start its tests.
  const edits = await editsOf(comparison, (path) => isProduct(path) && !/(^|\/)(tools|scripts)\//.test(path));
  return [...(await newQuestions(edits)), ...(await newReadsOfTests(comparison, edits))];
}

async function newQuestions(edits: Edit[]): Promise<Finding[]> {
  if (!edits.some(({ after }) => mayAsk.test(after))) return [];
  const [old = [], now = []] = await Promise.all(
    (['before', 'after'] as const).map(async (side) =>
      (await Promise.all(edits.map((edit) => questionsIn(edit.path, edit[side])))).flat(),
    ),
  );
  if (now.length <= old.length) return [];
  return addedTo(old, now, ({ text }) => text.replace(/\W/g, '')).map(({ path, text, line }) =>
    weakening(path, `asks whether it is under test: ${quote(text)} (line ${line})`),
  );
}

async function questionsIn(path: string, text: string): Promise<(Line & { path: string })[]> {
  if (!mayAsk.test(text)) return [];
  const { code } = await readCode(path, text);
  const lines = code.split('\n');
  const marked = new Set(matchesIn(code, new RegExp(runnersMark, 'g')).map(({ line }) => line));
  const holders = new Set(
    lines.flatMap((line) => (surroundings.test(line) && /^\s*(?:\w+ )*([\w$]+) *:?= /.exec(line)?.[1]) || []),
  );
  const looksAround = (line: string): boolean =>
    surroundings.test(line) || (line.match(/(?<![.\w$])[\w$]+/g) ?? []).some((word) => holders.has(word));
  const written = text.split('\n');
  let lastSwitch = '';
  return lines.flatMap((line, index) => {
    if (/^\s*(switch|match)\b/.test(line)) lastSwitch = line;
    const asks =
      namesTests.test(line) &&
      (/^\s*case /.test(line)
        ? looksAround(lastSwitch)
        : compares.test(line.replace(new RegExp(namesTests, 'gi'), '')) && looksAround(line));
    return marked.has(index + 1) || asks ? [{ path, text: written[index] ?? line, line: index + 1 }] : [];
  });
}

async function newReadsOfTests({ before, after, moves }: Comparison, edits: Edit[]): Promise<Finding[]> {
  const [oldPaths, paths] = [await before.paths(), await after.paths()];
  const isOfTests = (path: string): boolean =>
    isNamedAsTest(path) || roleOf(path) === 'snapshot' || /(^|\/)(tests?|__tests__)$/.test(testFolderOf(path) ?? '');
  const moved = new Set(moves.values());
  return edits
    .filter(({ path, before: old }) => old !== '' && !moved.has(path) && !/\.stories\./.test(path))
    .flatMap(({ path, before: old, after: now }) => {
      const known = new Set(filesUsedBy(path, old, oldPaths).map((file) => moves.get(file) ?? file));
      return filesUsedBy(path, now, paths)
        .filter((file) => isOfTests(file) && !known.has(file))
        .map((file) => weakening(path, `uses ${file}, which belongs to the tests`));
    });
}

/** What a file imports, and what it opens by a path from any folder above it. */
function filesUsedBy(path: string, text: string, paths: ReadonlySet<string>): string[] {
  const opened = text.match(/(?<=\b(?:readFile(?:Sync)?|open)\(\s{0,20}['"])[^'"\n]+/g) ?? [];
  const found = opened.flatMap((file) => foldersAbove(path).map((folder) => posix.join(folder, file)));
  return [...new Set([...importsOf(path, text, paths), ...found.filter((file) => paths.has(file))])];
}
