export interface Lexeme {
  kind: 'comment' | 'string' | 'number' | 'word' | 'sign';
  text: string;
  start: number;
  line: number;
}

// Every closing mark is optional, so that a broken file costs no more than a sound one.
const blockComment = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const hashComment = /#.*/;
const longString = /"""(?:[^"\\]+|\\[^]|"(?!""))*(?:""")?|'''(?:[^'\\]+|\\[^]|'(?!''))*(?:''')?/;
const doubleQuoted = /"(?:[^"\\\n]+|\\[^])*"?/;
const singleQuoted = /'(?:[^'\\\n]+|\\[^])*'?/;
const character = /'(?:[^'\\\n]|\\.)'/;

const grammarOf = (comment: RegExp, strings: RegExp[], prefix = ''): RegExp =>
  new RegExp(
    [
      comment.source,
      `${prefix}(?:${strings.map(({ source }) => source).join('|')})`,
      /\d\w*(?:\.\d\w*)?/.source,
      /[\w$]+/.source,
      /[=!<>]=+|\S/.source,
    ]
      .map((source) => `(${source})`)
      .join('|'),
    'g',
  );

const kinds = ['comment', 'string', 'number', 'word', 'sign'] as const;
const grammars: [names: RegExp, grammar: RegExp][] = [
  [/\.(py|rb|exs?)$/, grammarOf(hashComment, [longString, doubleQuoted, singleQuoted], '[rbfuRBFU]{0,2}')],
  [/\.go$/, grammarOf(blockComment, [doubleQuoted, singleQuoted, /`[^`]*`?/])],
  [/\.rs$/, grammarOf(blockComment, [doubleQuoted, character])],
];
const likeC = grammarOf(blockComment, [longString, doubleQuoted, singleQuoted]);

/** Splits source code of any common language, well enough to tell its code from its comments and strings. */
export function lexemesOf(path: string, text: string): Lexeme[] {
  const grammar = grammars.find(([names]) => names.test(path))?.[1] ?? likeC;
  const lineAt = lineCounter(text);
  return Array.from(text.matchAll(grammar), (match) => ({
    kind: kinds.find((_, index) => match[index + 1] !== undefined) ?? 'sign',
    text: match[0],
    start: match.index,
    line: lineAt(match.index),
  }));
}

/** Gives the line of each offset. The offsets must be asked for in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, position] = [1, 0];
  return (offset) => {
    for (; position < offset; position++) if (text[position] === '\n') line++;
    return line;
  };
}
