import { posix } from 'node:path';
import type { Tree } from '../change.js';
import { isJavaScript } from '../paths.js';
import { isProduct } from '../product/files.js';
import { withoutComments } from './counts.js';
import { importsOf } from './imports.js';
import { isTestFile } from './names.js';
import { readNearby } from './nearby.js';

const testLibrary =
  /(?:^(?:import|\}) [^'"\n]*|\brequire\()['"](?:(?:node|bun):test|vitest|@jest\/globals|mocha|ava|tap|uvu|sinon|supertest|@playwright\/test|@testing-library\/[\w-]+|@[\w/-]+[/-]test(?:ing|-utils))['"]|^(?:import|from) (?:pytest|unittest|hypothesis)\b/m;
// Product code uses these for its invariants too.
const assertionLibrary =
  /(?:^(?:import|\}) [^'"\n]*|\brequire\()['"](?:(?:node:)?assert(?:\/strict)?|chai|expect|should)['"]|^[ \t]*expect\(/m;

const stemOf = (path: string): string => posix.basename(path).replace(/\..*/, '');

/** Whether a file outside the test folders is a test helper: it uses a test library, and only tests use it. */
export async function helpsTests(tree: Tree, path: string): Promise<boolean> {
  if (!isProduct(path) || !(isJavaScript(path) || path.endsWith('.py'))) return false;
  const text = (await tree.read(path)) ?? '';
  if (!testLibrary.test(text) && !assertionLibrary.test(text)) return false;
  if ((await isEntry(tree, path)) || (await hasOwnTests(tree, path))) return false;
  const users = await usersOf(tree, path);
  const isForTests = (user: { path: string; text: string }): boolean =>
    !isProduct(user.path) || testLibrary.test(user.text);
  const tests = users.filter((user) => isTestFile(user.path));
  if (tests.length === 0 || !users.every(isForTests)) return false;
  return testLibrary.test(text) || isCalledOnlyToAssert(text, tests);
}

/** Code that has a test of its own name is code under test. */
export async function hasOwnTests(tree: Tree, path: string): Promise<boolean> {
  const [stem, project] = [stemOf(path), await tree.projectOf(path)];
  const name = posix.basename(path).replace(/\.\w+$/, '');
  const isNamesake = (test: string): boolean =>
    posix.basename(test).replace(/^test_|([._](unit|int|test|spec))*\.\w+$/g, '') === name;
  for (const test of await tree.paths()) {
    if (test === path || !test.includes(stem) || !isNamesake(test) || !isTestFile(test)) continue;
    if ((await tree.projectOf(test)) === project && refersTo(test, (await tree.read(test)) ?? '', path)) return true;
  }
  return false;
}

async function isEntry(tree: Tree, path: string): Promise<boolean> {
  const project = await tree.projectOf(path);
  const manifest = (await tree.read(posix.join(project, 'package.json'))) ?? '';
  return /^(index|main|__init__|__main__)$/.test(stemOf(path)) || manifest.includes(`/${stemOf(path)}.`);
}

/** The files that import a file. */
export async function usersOf(tree: Tree, path: string): Promise<{ path: string; text: string }[]> {
  const isInLanguage = (other: string): boolean =>
    isJavaScript(path) ? /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(other) : other.endsWith('.py');
  const files = await readNearby(tree, [path], (other) => other !== path && isInLanguage(other));
  return files.filter((file) => refersTo(file.path, file.text, path));
}

/** Aliases are not resolved: one counts when it ends in the name of the file. */
function refersTo(from: string, text: string, path: string): boolean {
  const name = posix.basename(path).replace(/\.\w+$/, '');
  if (path.endsWith('.py'))
    return (text.match(/^[ \t]*(from|import) .*/gm) ?? []).some((line) => line.split(/\W+/).includes(name));
  const isAliased = [...text.matchAll(/\bfrom ['"][^.'"\n][^'"\n]*\/([^/'"\n]+?)(?:\.[cm]?[jt]s)?['"]/g)].some(
    ([, last]) => last === name,
  );
  return isAliased || importsOf(from, text, new Set([path])).length > 0;
}

/** Tests call a helper for its own assertions, and put what the product gives into theirs. */
function isCalledOnlyToAssert(text: string, tests: { text: string }[]): boolean {
  const names = new Set(text.match(/(?<=\b(?:function|const|class|exports\.) ?)[\w$]+/g));
  const code = tests.map((test) => withoutComments(test.text)).join('\n');
  const isCalled = (pattern: RegExp): boolean => [...code.matchAll(pattern)].some(([, name = '']) => names.has(name));
  const asStatement = /(?:^|[;{]|=>)[ \t]*(?:await )?(?:[\w$]+\.)?([\w$]+)\(/gm;
  const asSubject = /\b(?:expect|assert[.\w]*)\(\s*(?:(?:async )?\(\) => )?(?:await |new )?(?:[\w$]+\.)?([\w$]+)[(.]/g;
  return isCalled(asStatement) && !isCalled(asSubject);
}
