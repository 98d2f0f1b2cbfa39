import { lexemesOf, type Lexeme } from '../text/lexemes.js';

/** One logical line of Python, with the block that it opens. */
export interface Statement {
  line: number;
  /** Without the colon that opens the block. */
  lexemes: Lexeme[];
  /** The lexemes with one space between them. */
  text: string;
  body: Statement[];
  decorators: Statement[];
}

const opensBlock = /^(async|def|class|if|elif|else|for|while|with|try|except|finally|match|case)$/;

/** Reads Python by its indentation. Comments and docstrings are left out. */
export function statementsOf(text: string): Statement[] {
  const module: Statement[] = [];
  const open = [{ indent: -1, body: module }];
  let decorators: Statement[] = [];
  for (const lexemes of logicalLines(text)) {
    const [first] = lexemes;
    if (!first) continue;
    const indent = first.start - text.lastIndexOf('\n', first.start) - 1;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const [head = [], ...rest] = opensBlock.test(first.text) ? split(lexemes, ':') : [lexemes];
    const statements = rest.length > 0 ? [statementOf(head)] : simpleStatements(head);
    if (first.text === '@') {
      decorators.push(...statements);
      continue;
    }
    for (const statement of statements) open.at(-1)?.body.push(statement);
    const [opener] = statements;
    if (opener && rest.length > 0) {
      opener.decorators = decorators;
      opener.body = simpleStatements(lexemes.slice(head.length + 1));
      open.push({ indent, body: opener.body });
    }
    decorators = [];
  }
  return module;
}

function logicalLines(text: string): Lexeme[][] {
  const lines: Lexeme[][] = [];
  let depth = 0;
  let previous: Lexeme | undefined;
  for (const lexeme of lexemesOf('.py', text)) {
    if (lexeme.kind === 'comment') continue;
    const isNewLine = !previous || text.slice(previous.start + previous.text.length, lexeme.start).includes('\n');
    if (isNewLine && depth <= 0 && previous?.text !== '\\') lines.push([]);
    if (lexeme.text !== '\\') lines.at(-1)?.push(lexeme);
    depth += depthChange(lexeme);
    previous = lexeme;
  }
  return lines;
}

const simpleStatements = (lexemes: Lexeme[]): Statement[] =>
  split(lexemes, ';')
    .filter((part) => part.some(({ kind }) => kind !== 'string'))
    .map(statementOf);

const statementOf = (lexemes: Lexeme[]): Statement => ({
  line: lexemes[0]?.line ?? 1,
  lexemes,
  text: textOf(lexemes),
  body: [],
  decorators: [],
});

export const textOf = (lexemes: Lexeme[]): string => lexemes.map(({ text }) => text).join(' ');

export const depthChange = ({ kind, text }: Lexeme): number =>
  kind === 'sign' ? Number('([{'.includes(text)) - Number(')]}'.includes(text)) : 0;

/** Splits at a sign or a keyword that stands outside all brackets. */
export function split(lexemes: Lexeme[], separator: string): Lexeme[][] {
  const parts: Lexeme[][] = [[]];
  let depth = 0;
  for (const lexeme of lexemes) {
    depth += depthChange(lexeme);
    if (depth === 0 && lexeme.text === separator) parts.push([]);
    else parts.at(-1)?.push(lexeme);
  }
  return parts;
}

/** What stands in the brackets that open at an index. */
export function bracketedAt(lexemes: Lexeme[], index: number): Lexeme[] {
  let depth = 0;
  for (let end = index; end < lexemes.length; end++) {
    const lexeme = lexemes[end];
    depth += lexeme ? depthChange(lexeme) : 0;
    if (depth === 0) return lexemes.slice(index + 1, end);
  }
  return lexemes.slice(index + 1);
}

/** The statements and all that are in their blocks. */
export const withNested = (statements: Statement[]): Statement[] =>
  statements.flatMap((statement) => [statement, ...withNested(statement.body)]);

/** The name that a `def`, a `class` or a plain assignment defines. */
export const nameDefinedBy = ({ text }: Statement): string | undefined =>
  /^(?:(?:async )?def|class) (\w+)|^(\w+) (?:: [^=]+)?= /.exec(text)?.slice(1).find(Boolean);

/** A text that is the same for all layouts of the statements. */
export const fingerprintOf = (statements: Statement[]): string =>
  statements
    .map(({ decorators, text, body }) => {
      const line = text.replaceAll("'", '"').replace(/ ,(?= [)\]}])/g, '');
      return `${fingerprintOf(decorators)}${line}{${fingerprintOf(body)}}`;
    })
    .join('');
