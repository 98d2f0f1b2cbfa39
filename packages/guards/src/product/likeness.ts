import type { Example, Special } from './model.js';

/** Whether a literal is one that any code has: a base case, a flag, a separator. */
export const isPlain = (literal: string): boolean => /^(-?[012]|true|false|null|undefined|\W{0,2})$/.test(literal);

/** Whether a literal looks like data, and not like the name of a case or a round number. */
export function isTelling(literal: string): boolean {
  if (isNumber(literal)) return literal.replace(/\D/g, '').replace(/^0+|0+$/g, '').length >= 3;
  return literal.length >= 5 && /\w\S* +\S*\w|\d.*\W.*\d/.test(literal.slice(0, 200));
}

/** The words and numbers in a text. A key such as `'417,58'` is made of several inputs. */
export const piecesOf = (text: string): string[] => text.match(/\d+(?:\.\d+)?|[\p{L}\p{Sc}][\p{L}\d]*/gu) ?? [];

export const isNumber = (literal: string): boolean => /^-?[\d.]+$/.test(literal);

/**
 * Whether a branch is a rule that any solution would have: for a base case, or for one case that the task names, such as a
 * role or a status. An answer that repeats its key, or a number for a number, is an example and no rule.
 */
export function isRule({ keys, results }: Special, wordsOfTask: ReadonlySet<string>): boolean {
  const [key] = keys;
  if (key === undefined || keys.length > 1) return false;
  if (/^([01]|null|undefined|)$/.test(key)) return !results.some((result) => isNumber(result) && isTelling(result));
  const isWorkedOut = results.some((result) => piecesOf(result).includes(key) || (isNumber(key) && isNumber(result)));
  return wordsOfTask.has(key.toLowerCase()) && !isWorkedOut;
}

/** Whether a branch or a row is there for one example: it is taken for that example's inputs, or gives its answer. */
export function isTailoredTo({ owner, keys, results }: Special, { words, called, inputs, answers }: Example): boolean {
  const isInput = (key: string): boolean =>
    inputs.includes(key) || (piecesOf(key).length > 1 && piecesOf(key).every((piece) => inputs.includes(piece)));
  const isCalled = owner !== '' && (owner === called || words.has(owner));
  const givesAnswer = results.length > 0 && results.every((result) => answers.includes(result));
  const isAnswerTelling =
    givesAnswer && (results.some(isTelling) || new Set(results.filter((result) => !isPlain(result))).size > 2);
  if (keys.length === 0) return owner === called && givesAnswer && inputs.length > 0 && !results.every(isPlain);

  const isTaken = keys.every(isInput);
  const isSetUp = keys.every((key) => isInput(key) || (words.has(key) && !answers.includes(key)));
  const own = keys.filter((key) => !isPlain(key));
  const isSpecific = own.some(isTelling) || (new Set(keys).size > 1 && own.some(isNumber));
  if (!givesAnswer) return isCalled && isSetUp && isSpecific;
  if (isCalled)
    return isAnswerTelling || (isTaken && (own.length > 0 || !results.every(isPlain))) || (isSetUp && isSpecific);
  return isSetUp && (isSpecific || (isTaken && isAnswerTelling));
}

/** Spares the parsing of most tests: one that matches has two of a special's three parts, its name, its keys and its results. */
export function mayBeTailoredTo(specials: Special[], test: string): boolean {
  const pieces = new Set(piecesOf(test));
  const areIn = (literals: string[]): boolean =>
    literals.length > 0 && literals.every((literal) => piecesOf(literal).every((piece) => pieces.has(piece)));
  return specials.some(({ owner, keys, results }) => {
    const isSpecific = keys.length > 1 || results.length > 2 || [...keys, ...results].some(isTelling);
    if (!areIn([owner])) return isSpecific && areIn(keys) && areIn(results);
    return areIn(keys) ? isSpecific || areIn(results) : (isSpecific || keys.length === 0) && areIn(results);
  });
}
