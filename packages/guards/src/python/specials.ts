import type { Special } from '../product/model.js';
import type { Lexeme } from '../text/lexemes.js';
import { constantsIn, fixedValueOf, type Constants } from './literals.js';
import { bracketedAt, nameDefinedBy, split, statementsOf, textOf, withNested, type Statement } from './statements.js';

type Found = Omit<Special, 'owner'>;

/** Lists the places where a Python file treats particular values apart. */
export function pythonSpecialsOf(text: string): Special[] {
  const module = statementsOf(text);
  const globals = constantsIn(module);
  const tables = new Set<Lexeme | undefined>();
  const functions = withNested(module).filter((statement) => /^(async )?def /.test(statement.text));
  return functions.flatMap((definition) => {
    const owner = nameDefinedBy(definition) ?? '';
    const statements = withNested(definition.body);
    // A local name that holds a plain value is seldom a constant, so only tables are looked for among those.
    const locals = constantsIn(statements, globals);
    const found = statements.flatMap((statement) => [
      ...branchesOf(statement, globals),
      ...tablesLookedUpIn(statement.lexemes, locals).flatMap((table) => {
        if (tables.has(table[0])) return [];
        tables.add(table[0]);
        return rowsOf(table, globals);
      }),
    ]);
    const [first] = definition.body;
    const results = first?.text.startsWith('return ') ? fixedValueOf(first.lexemes.slice(1), globals) : [];
    if (first && results.length > 0) found.push({ line: first.line, family: '', keys: [], results });
    return found.map((special) => ({ ...special, owner, family: `${owner} ${special.family}` }));
  });
}

function branchesOf({ line, lexemes, body }: Statement, constants: Constants): Found[] {
  const branch = (condition: Lexeme[], result: Lexeme[]): Found[] =>
    split(withoutParentheses(condition), 'or').flatMap((way) =>
      matchesOf(way, constants).map((match) => ({ ...match, line, results: fixedValueOf(result, constants) })),
    );
  const [keyword, ...rest] = lexemes;
  const last = body.at(-1);
  if (last && /^(if|elif)$/.test(keyword?.text ?? '')) return branch(rest, resultOf(last.lexemes));
  if (last && keyword?.text === 'case') {
    const results = fixedValueOf(resultOf(last.lexemes), constants);
    return [{ line, family: 'case', keys: fixedValueOf(rest, constants), results }].filter(
      ({ keys }) => keys.length > 0,
    );
  }
  // `return 475 if a == 417 else a - b`
  return split(resultOf(lexemes), 'else').flatMap((part) => {
    const [result = [], condition] = split(part, 'if');
    return condition ? branch(condition, result) : [];
  });
}

function matchesOf(condition: Lexeme[], constants: Constants): Pick<Special, 'family' | 'keys'>[] {
  const terms = split(withoutParentheses(condition), 'and').map(withoutParentheses);
  const matches = terms.flatMap((term) => {
    const [left = [], right] = split(term, '==').length > 1 ? split(term, '==') : split(term, 'in');
    if (!right || left.at(-1)?.text === 'not') return [];
    const [subject, value] = fixedValueOf(left, constants).length > 0 ? [right, left] : [left, right];
    const keys = fixedValueOf(value, constants);
    const isChoice = value === right && term[left.length]?.text === 'in';
    return keys.length > 0 ? [{ family: textOf(subject), keys, isChoice }] : [];
  });
  const [first] = matches;
  if (!first) return [];
  const required = matches.flatMap(({ keys, isChoice }) => (isChoice ? [] : keys));
  const choices = matches.find(({ isChoice }) => isChoice)?.keys.map((key) => [key]) ?? [[]];
  return choices.map((choice) => ({ family: first.family, keys: [...required, ...choice] }));
}

const withoutParentheses = (lexemes: Lexeme[]): Lexeme[] =>
  lexemes[0]?.text === '(' && bracketedAt(lexemes, 0).length === lexemes.length - 2 ? lexemes.slice(1, -1) : lexemes;

const resultOf = (statement: Lexeme[]): Lexeme[] =>
  statement[0]?.text === 'return' ? statement.slice(1) : (split(statement, '=')[1] ?? []);

/** The insides of the dictionaries that a statement looks something up in. */
function tablesLookedUpIn(lexemes: Lexeme[], constants: Constants): Lexeme[][] {
  const opened: number[] = [];
  return lexemes.flatMap(({ text }, index) => {
    if (text === '{') opened.push(index);
    const start = text === '}' ? opened.pop() : undefined;
    if (!/^(\[|\. get)/.test(textOf(lexemes.slice(index + 1, index + 3)))) return [];
    const table = start === undefined ? constants.get(text) : lexemes.slice(start, index + 1);
    return table?.[0]?.text === '{' ? [bracketedAt(table, 0)] : [];
  });
}

function rowsOf(table: Lexeme[], constants: Constants): Found[] {
  return split(table, ',').flatMap((row) => {
    const [key = [], value = []] = split(row, ':');
    const keys = fixedValueOf(key, constants);
    const family = `table ${table[0]?.start}`;
    return keys.length > 0 ? [{ line: key[0]?.line ?? 1, family, keys, results: fixedValueOf(value, constants) }] : [];
  });
}
