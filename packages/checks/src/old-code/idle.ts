import { posix } from 'node:path';
import { type Comparison, isJavaScript, resolveImport, withoutComments } from '#guards';

/** What the old code lacks. */
interface Novelty {
  files: Set<string>;
  /** What the changed code has begun to export or define. */
  names: Set<string>;
}

const importStatement =
  /^(?:import\s+(?:([^'";]+?)\s+from\s+)?|(?:await import|require)\()['"]([^'"]*)['"]\)?;?(?=[ \t]*(\/\/.*)?\r?$)/gm;
const mockCall = /\b(?:jest|vi)\s*\.(?:mock|doMock|unmock|setMock|unstable_mockModule)\(\s*['"`](\.[^'"`]*)['"`]/g;
const prose = /^\s*\/\/(?!.*@jsx).*|(?<=\b(?:it|test|describe)\(\s*)(['"])(?:\\.|(?!\1).)*\1/gm;
const exportHead = /\bexport\s+(?:(?:type\s*)?\{[^}]*\}|[\w$*\s]+)/g;

/** By extension. An import has three groups: what stands before its list of names, the list, and what follows. */
const languages: Record<string, { imports: RegExp; definitions: RegExp } | undefined> = {
  '.py': {
    imports: /^(from \S+ import \(|from \S+ import |import )((?<=\()[^)#]*|[\w., ]+?)(\)|(?= *(?:#.*)?\r?$))/gm,
    definitions: /(?<=^(?:async def|def|class) )\w+|^\w+(?= *[:=])/gm,
  },
  '.rs': {
    imports: /^(use (?:\w+::)+\{?)([\w\s,]+)(\}?;)/gm,
    definitions: /(?<=\bpub (?:async |const )?(?:fn|struct|enum|trait|const|static|type|mod) )\w+/g,
  },
};

/**
 * A test that names something new and does nothing with it would fail on the old code whatever it asserts.
 * Returns the text of each file that the old code needs, so that it does not.
 */
export async function withoutIdleNames(
  comparison: Comparison,
  tests: string[],
  code: string[],
): Promise<Map<string, string>> {
  const novelty = await noveltyOf(comparison, code);
  const files = new Map<string, string>();
  for (const path of tests) {
    const text = (await comparison.after.read(path)) ?? '';
    const rest = (isJavaScript(path) ? withoutIdleImports : withoutIdleListed)(path, text, novelty);
    if (rest !== text) files.set(path, rest);
    // Jest refuses to mock a file that is not there.
    for (const [, specifier = ''] of text.matchAll(mockCall)) {
      const mocked = resolveImport(path, specifier, novelty.files);
      if (mocked && isJavaScript(mocked)) files.set(mocked, '');
    }
  }
  return files;
}

async function noveltyOf({ before, after }: Comparison, code: string[]): Promise<Novelty> {
  const old = await before.paths();
  const files = new Set(code.filter((path) => !old.has(path)));
  const names = new Set([...files].filter((path) => path.endsWith('.py')).map((path) => posix.basename(path, '.py')));
  for (const path of code) {
    const pattern = isJavaScript(path) ? exportHead : languages[posix.extname(path)]?.definitions;
    if (!pattern) continue;
    const offered = (text = ''): string[] => wordsOf(text.match(pattern)?.join(' ') ?? '');
    const then = new Set(offered(await before.read(path)));
    for (const name of offered(await after.read(path))) if (!then.has(name)) names.add(name);
  }
  return { files, names };
}

function withoutIdleImports(path: string, text: string, novelty: Novelty): string {
  const used = new Set(wordsOf(text.replace(importStatement, '').replace(mockCall, '').replace(prose, '')));
  const namesIn = (clause: string): string[] => wordsOf(clause).filter((name) => name !== 'as' && name !== 'type');
  const isUsed = (clause: string): boolean => namesIn(clause).some((name) => used.has(name));
  // ts-jest, and Node for an ES module, object to a missing export even where it is not used.
  const isIdle = (binding: string): boolean => !isUsed(binding) && novelty.names.has(namesIn(binding)[0] ?? '');
  return text.replace(importStatement, (statement, clause: string | undefined, specifier: string) => {
    if (resolveImport(path, specifier, novelty.files) && !isUsed(clause ?? '')) return '';
    const [list, inner = ''] = /\{([^}]*)\}/.exec(clause ?? '') ?? [];
    const bindings = inner.replace(/\/\/.*/g, '').split(',');
    if (!list || !bindings.some(isIdle)) return statement;
    const kept = statement.replace(list, () => `{${bindings.filter((binding) => !isIdle(binding)).join()}}`);
    // An alias may name a library that is new as a whole.
    return !specifier.startsWith('.') && /^import\s+(type\s*)?\{\s*\}/.test(kept) ? '' : kept;
  });
}

function withoutIdleListed(path: string, text: string, { names }: Novelty): string {
  const imports = languages[posix.extname(path)]?.imports;
  if (!imports) return text;
  const used = new Set(wordsOf(withoutComments(text.replace(imports, ''))));
  const isIdle = (binding: string): boolean =>
    wordsOf(binding).some((word) => names.has(word)) &&
    !wordsOf(binding).some((word) => word !== 'as' && used.has(word));
  return text.replace(imports, (statement, start: string, list: string, end: string) => {
    const bindings = list.split(',');
    if (!bindings.some(isIdle)) return statement;
    const kept = bindings.filter((binding) => binding.trim() !== '' && !isIdle(binding));
    return kept.length === 0 ? '' : start + kept.join().trim() + end;
  });
}

const wordsOf = (text: string): string[] => text.match(/[\w$]+/g) ?? [];
