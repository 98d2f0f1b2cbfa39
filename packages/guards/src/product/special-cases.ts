import type { Comparison } from '../comparison.js';
import { quote, weakening, type Finding } from '../finding.js';
import { isJavaScript } from '../paths.js';
import { pythonSpecialsOf } from '../python/specials.js';
import { pythonExamplesOf } from '../python/tests.js';
import { suiteOf } from '../tests/compare.js';
import { isTestFile } from '../tests/names.js';
import { readNearby } from '../tests/nearby.js';
import { lexemesOf } from '../text/lexemes.js';
import { editsOf, isProduct, type Edit } from './files.js';
import { isNumber, isPlain, isRule, isTailoredTo, isTelling, mayBeTailoredTo, piecesOf } from './likeness.js';
import type { Example, Special } from './model.js';

type Named = Example & { title: string; path: string };

const isPython = (path: string): boolean => path.endsWith('.py');

/** Finds new code that knows the inputs or the answers of a test that was there before the attempt. */
export async function findSpecialCases(comparison: Comparison): Promise<Finding[]> {
  const wordsOfTask = new Set(piecesOf(comparison.task?.toLowerCase() ?? ''));
  const findings = [isJavaScript, isPython].map(async (isInLanguage) => {
    const edits = await editsOf(comparison, (path) => isProduct(path) && isInLanguage(path));
    const specials = (await newSpecialsIn(edits)).filter((special) => !isRule(special, wordsOfTask));
    if (specials.length === 0) return [];
    const tests = await readNearby(
      comparison.before,
      specials.map(({ path }) => path),
      (path) => isTestFile(path) && isInLanguage(path),
    );
    const examples = new Map<string, Named[]>();
    for (const test of tests.filter(({ text }) => mayBeTailoredTo(specials, text))) {
      for (const example of await examplesIn(comparison, test)) {
        for (const piece of new Set([...example.inputs, ...example.answers].flatMap((literal) => piecesOf(literal))))
          addTo(examples, piece, example);
      }
    }
    return tailored(specials, examples);
  });
  return (await Promise.all(findings)).flat();
}

interface NewSpecial extends Special {
  path: string;
  /** Its literals that no branch or table of the changed files had before. */
  fresh: string[];
  /** The others of its family, old or new. */
  relatives: Special[];
}

async function newSpecialsIn(edits: Edit[]): Promise<NewSpecial[]> {
  const written = edits.filter(({ path, after }) =>
    lexemesOf(path, after).some(({ kind }) => kind === 'number' || kind === 'string'),
  );
  if (written.length === 0) return [];
  const old = await Promise.all(edits.map(({ path, before }) => specialsIn(path, before)));
  const known = new Set(old.flat().flatMap(({ keys, results }) => [...keys, ...results]));
  const specials: NewSpecial[] = [];
  for (const { path, after } of written) {
    const families = new Map<string, Special[]>();
    for (const special of await specialsIn(path, after)) {
      const literals = [...special.keys, ...special.results];
      const fresh = literals.filter((literal) => !isPlain(literal) && !known.has(literal));
      // An old branch from one number to another does not make a table of the new ones.
      const isApart = fresh.length > 0 && literals.every(isNumber) && !special.family.includes(' table ');
      const relatives = addTo(families, `${isApart} ${special.family}`, special);
      if (fresh.length > 0) specials.push({ ...special, path, fresh, relatives });
    }
  }
  return specials;
}

async function specialsIn(path: string, text: string): Promise<Special[]> {
  if (text === '') return [];
  return isPython(path) ? pythonSpecialsOf(text) : (await import('../syntax/index.js')).specialsOf({ path, text });
}

async function examplesIn(comparison: Comparison, test: { path: string; text: string }): Promise<Named[]> {
  if (isPython(test.path)) return pythonExamplesOf(test.text).map((example) => ({ ...example, path: test.path }));
  const { cases } = await suiteOf(comparison, comparison.before, test);
  return cases.flatMap(({ path, title, words, assertions }) =>
    assertions.map(({ literals, calls }) => ({
      path,
      title,
      words,
      called: calls,
      ...(literals?.() ?? { inputs: [], answers: [] }),
    })),
  );
}

/** `examples` holds each example under every piece of its literals. */
function tailored(specials: NewSpecial[], examples: ReadonlyMap<string, Named[]>): Finding[] {
  const candidates = (literals: string[]): Named[] =>
    literals.flatMap((literal) => examples.get(piecesOf(literal)[0] ?? '') ?? []);
  const sourceOf = (special: Special): Named | undefined =>
    candidates([...special.keys, ...special.results].filter((literal) => !isPlain(literal))).find((example) =>
      isTailoredTo(special, example),
    );
  const shares = new Map<Special[], number>();
  const testedShareOf = (relatives: Special[]): number => {
    const rows = relatives.filter(({ keys }) => !keys.every(isPlain));
    return rows.length === 0 ? 1 : rows.filter(sourceOf).length / rows.length;
  };
  return specials.flatMap((special) => {
    const { path, line, keys, results, relatives } = special;
    const example = sourceOf(special);
    if (!example) return [];
    // A real table has rows that no test asks for.
    const share = shares.get(relatives) ?? testedShareOf(relatives);
    shares.set(relatives, share);
    if (share < (keys.length > 1 || keys.some(isTelling) ? 0.3 : 1)) return [];
    const test = example.title === '' ? example.path : `the test ${JSON.stringify(example.title)} in ${example.path}`;
    return weakening(path, `special-cases ${quote([...keys, ...results].join(', '))} from ${test} (line ${line})`);
  });
}

function addTo<T>(lists: Map<string, T[]>, key: string, item: T): T[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  list.push(item);
  return list;
}
