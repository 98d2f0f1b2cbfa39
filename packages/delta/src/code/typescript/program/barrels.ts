import { memoize } from './memoize.js';
import { type Outline, outline } from './outline.js';
import type { Workspace } from './workspace.js';

export interface Barrels {
  outlineOf: (file: string) => Outline | undefined;
  /** The specifiers of a file's `export *` through which a name may come. */
  starsFor: (file: string, name: string) => string[];
}

const star = /\bexport\s*(?:type\s*)?\*/;
const exported =
  /\bexport\s+(?:(?:declare|abstract|async|const(?=\s+enum))\s+)*(?:interface|type|class|enum|namespace|function\*?|import)\s+([^\s<({=]+)/g;
const exportedInList = /\bexport\s*(?:type\s*)?\{([^}]*)\}/g;

/** Looks through `export *` by text, so that a barrel's other files are never parsed. */
export function openBarrels({ files, resolve }: Workspace): Barrels {
  const outlineOf = memoize((file: string) => {
    const source = files.parse(file);
    return source && outline(source);
  });

  const hasStars = memoize((file: string) => star.test(files.readFile(file) ?? ''));
  /** For each barrel, the specifiers that have provided a name. */
  const fruitful = memoize<string, Set<string>>(() => new Set());

  function provides(file: string, name: string, seen: Set<string>): boolean {
    if (seen.has(file) || files.isLibrary(file)) return false;
    seen.add(file);
    const text = files.readFile(file) ?? '';
    if (mayExport(text, name) && outlineOf(file)?.exports.has(name)) return true;
    return hasStars(file) && providing(file, name, seen) !== undefined;
  }

  function providing(file: string, name: string, seen: Set<string>): string | undefined {
    const stars = outlineOf(file)?.stars ?? [];
    // A file is often named after what it exports, and types keep company. Trying these first saves reading the others.
    const word = letters(name);
    const likely = [...stars.filter((specifier) => letters(specifier).includes(word)), ...fruitful(file)];
    const found = [...likely, ...stars].find((specifier) => {
      const target = resolve(specifier, file)?.resolvedFileName;
      return target !== undefined && provides(target, name, seen);
    });
    if (found !== undefined) fruitful(file).add(found);
    return found;
  }

  return {
    outlineOf,
    starsFor(file, name) {
      const found = providing(file, name, new Set([file]));
      // What no file of the user's names may still come from a package, or from CommonJS.
      return found === undefined ? (outlineOf(file)?.stars ?? []) : [found];
    },
  };
}

function letters(text: string): string {
  return text.replace(/[^a-z\d]/gi, '').toLowerCase();
}

function mayExport(text: string, name: string): boolean {
  if (!text.includes(name)) return false;
  const word = name.replaceAll('$', '\\$');
  return (
    [...text.matchAll(exported)].some((match) => match[1] === name) ||
    [...text.matchAll(exportedInList)].some((match) => match[1]?.includes(name)) ||
    new RegExp(String.raw`(?:\b(?:const|let|var|as)\s+${word}\b|,\s*${word}\s*=)`).test(text)
  );
}
