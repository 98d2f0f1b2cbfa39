import type { Tree } from '../change.js';
import { importsOf } from '../tests/imports.js';

const definition = /(?<=\bexport\s+(?:async\s+)?(?:const|let|var|function\*?|class)\s+)[\w$]+/g;

/** Whether new entry points pass on what some of the other files define, and replace none of it. */
export async function handsOn(tree: Tree, files: string[], others: ReadonlySet<string>): Promise<boolean> {
  const textOf = async (file: string): Promise<string> => (await tree.read(file)) ?? '';
  const namesIn = async (some: string[]): Promise<string[]> =>
    (await Promise.all(some.map(textOf))).flatMap((text) => text.match(definition) ?? []);
  const imports = await Promise.all(files.map(async (file) => importsOf(file, await textOf(file), others)));
  const sources = imports.flat().filter((file) => !files.includes(file));
  const handed = new Set(await namesIn(sources));
  return sources.length > 0 && !(await namesIn(files)).some((name) => handed.has(name));
}
