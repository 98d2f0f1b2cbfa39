import type { Example } from '../product/model.js';
import type { Lexeme } from '../text/lexemes.js';
import { constantsIn, literalsIn } from './literals.js';
import { bracketedAt, nameDefinedBy, split, statementsOf, textOf, withNested, type Statement } from './statements.js';

export interface PythonTest {
  title: string;
  definition: Statement;
  /** The decorators and `pytestmark`s that hold for it, its class's and its module's included. */
  marks: Statement[];
}

export function pythonTestsIn(statements: Statement[], outerMarks: Statement[] = []): PythonTest[] {
  const shared = [...outerMarks, ...statements.filter((statement) => nameDefinedBy(statement) === 'pytestmark')];
  return statements.flatMap((definition) => {
    const marks = [...shared, ...definition.decorators];
    if (definition.text.startsWith('class ')) return pythonTestsIn(definition.body, marks);
    const isTest = /^(async )?def test/.test(definition.text) && !marks.some(({ text }) => /\bfixture\b/.test(text));
    return isTest ? [{ title: nameDefinedBy(definition) ?? '', definition, marks }] : [];
  });
}

/** What an assertion examines, and what it compares that with. Undefined for any other statement. */
export function sidesOf({ lexemes, text }: Statement): { actual: Lexeme[]; expected?: Lexeme[] } | undefined {
  if (text.startsWith('assert ')) {
    const [condition = []] = split(lexemes.slice(1), ',');
    const [actual = [], expected] = split(condition, split(condition, '==').length > 1 ? '==' : 'is');
    return { actual, expected };
  }
  const [, method] = /^self \. assert(\w+) \(/.exec(text) ?? [];
  if (!method || /^(Raises|Warns|Logs)/.test(method)) return undefined;
  const [actual = [], expected] = split(bracketedAt(lexemes, 3), ',');
  return { actual, expected: /^(?!Not)\w*Equal|^Is$/.test(method) ? expected : undefined };
}

/** The inputs and answers of each test in a file, by the test's name. */
export function pythonExamplesOf(text: string): (Example & { title: string })[] {
  const module = statementsOf(text);
  const globals = constantsIn(module);
  return pythonTestsIn(module).flatMap(({ title, definition }) => {
    const statements = withNested(definition.body);
    const constants = constantsIn(statements, globals);
    const table = definition.decorators.flatMap(({ lexemes }) => literalsIn(lexemes, constants));
    const all = statements.flatMap(({ lexemes }) => lexemes);
    const words = new Set([...all.map((lexeme) => lexeme.text), ...literalsIn(all, constants), ...table]);
    // The rows of a table are not told apart.
    const fromTable = table.length > 0 ? [{ title, words, called: '', inputs: table, answers: table }] : [];
    const asserted = statements.flatMap((statement) => {
      const isExpectedToRaise = /^with .*\b(raises|assertRaises\w*) \(/.test(statement.text);
      const sides = isExpectedToRaise
        ? { actual: statement.body.flatMap(({ lexemes }) => lexemes) }
        : sidesOf(statement);
      if (!sides) return [];
      const truth = textOf(sides.actual).startsWith('not ') || /^self \. assertFalse/.test(statement.text);
      const answers = sides.expected ? literalsIn(sides.expected, constants) : [String(!truth)];
      const subject = constants.get(textOf(sides.actual)) ?? sides.actual;
      const called = /(\w+) \(/.exec(textOf(subject))?.[1] ?? '';
      return [{ title, words, called, inputs: literalsIn(sides.actual, constants), answers }];
    });
    return [...asserted, ...fromTable];
  });
}
