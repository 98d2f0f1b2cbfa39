import type { Lexeme } from '../text/lexemes.js';
import { nameDefinedBy, split, type Statement } from './statements.js';

/** What names are assigned. */
export type Constants = Pick<ReadonlyMap<string, Lexeme[]>, 'get'>;

const keywords = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);
const longestFollowed = 2000;

export function constantsIn(statements: Statement[], outer?: Constants): Constants {
  const values = new Map<string, Lexeme[]>();
  for (const statement of statements) {
    const [name, [, value]] = [nameDefinedBy(statement), split(statement.lexemes, '=')];
    if (name && value && value.length < longestFollowed) values.set(name, value);
  }
  return { get: (name) => values.get(name) ?? outer?.get(name) };
}

/** The literal values among some lexemes, with constants followed. */
export function literalsIn(lexemes: Lexeme[], constants: Constants, depth = 2): string[] {
  return lexemes.flatMap(({ kind, text }, index) => {
    const [twoBack, previous] = [lexemes[index - 2], lexemes[index - 1]];
    if (kind === 'string') return text.replace(/^\w*("""|'''|["'])|("""|'''|["'])$/g, '').replaceAll('\\n', '\n');
    if (kind === 'number') {
      const isNegative = previous?.text === '-' && (!twoBack || /^([^\w)\]'"]+|return|in)$/.test(twoBack.text));
      return String(Number(text.replaceAll('_', '')) * (isNegative ? -1 : 1));
    }
    const value = depth > 0 && previous?.text !== '.' ? constants.get(text) : undefined;
    return keywords.get(text) ?? (value ? literalsIn(value, constants, depth - 1) : []);
  });
}

/** The literals of an expression that computes nothing, such as `[1, 2]` or `Decimal("5")`. Else there are none. */
export function fixedValueOf(lexemes: Lexeme[], constants: Constants): string[] {
  const isFixed = (all: Lexeme[], depth: number): boolean =>
    all.every(({ kind, text }, index) => {
      if (kind !== 'word' || keywords.has(text) || /^[(=]$/.test(all[index + 1]?.text ?? ''))
        return !/^f['"]/.test(text);
      const value = depth > 0 ? constants.get(text) : undefined;
      return value !== undefined && isFixed(value, depth - 1);
    });
  return isFixed(lexemes, 1) ? literalsIn(lexemes, constants) : [];
}
