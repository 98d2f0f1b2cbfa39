import type { Scanned } from '../source.js';

const name = String.raw`[\w$\u0080-\uffff]+`;
// A schema is the result of a call, or another name for one.
const schemaValue = String.raw`\s*(?::(?:[^;]{0,300}?|[^;={]{0,100}\{[^=]{0,2000}?>\s*))?=\s*(?:\/\*.*?\*\/\s*|\/\/.*\s*)*(?!await\b|async\b|function\b|require\b|this\b|true\b|false\b|null\b)(?:[A-Za-z_$]|\(\s*(?:new\b|[\w$]+[.(]))`;

const declaration = new RegExp(
  [
    String.raw`\b(?:interface|class)\s+(?!extends\b|implements\b)(${name})`,
    String.raw`\btype\s+(${name})(?=\s*[=<{])`,
    String.raw`\b(?:(?:const|let|var)\s+|exports\.)(${name})(?=${schemaValue})`,
    String.raw`\bmodel(?:<[^()]{0,200}>)?\(\s*['"\x60](${name})(?=['"\x60]\s*,)`,
  ].join('|'),
  'g',
);

/** What may stand before a keyword on its line. Prose in a comment does not end like this. */
const statementStart = /(?:^|[;{})]|\*\/|\b(?:export|default|declare|abstract)|@\w+|\bmodule\.)\s*$/;
const commentStart = /^\s*(?:\/\/|\/?\*(?!.*\*\/))/;

const tableOfValue = /^[\w$]+\s*=\s*[\w$.]*[tT]able\(\s*['"`]([^'"`]+)/;
const tableOfClass = /@(?:Entity|Table)\(\s*(?:\{[^{}]*?\b(?:name|tableName)\s*:\s*)?['"`]([^'"`]+)/;

export function scan(text: string): Scanned[] {
  const found: Scanned[] = [];
  const hasTables = text.includes('able(') || text.includes('@Entity(');
  for (let match = declaration.exec(text); match; match = declaration.exec(text)) {
    const [whole, structure, alias, value, registered] = match;
    const name = structure ?? alias ?? value ?? registered ?? '';
    if (!isCode(text, match.index, registered !== undefined)) continue;
    // `const User = model('User', schema)` is one declaration.
    const last = found.at(-1);
    if (registered && last?.name === name && !/[;{}]/.test(text.slice(last.offset, match.index))) continue;
    const offset = match.index + whole.length - name.length;
    const table =
      hasTables &&
      (value
        ? tableOfValue.exec(text.slice(offset, offset + 300))
        : structure && tableOfClass.exec(text.slice(last?.offset, offset)));
    found.push({ name, offset, ...(table && { table: table[1] }) });
  }
  return found;
}

function isCode(text: string, offset: number, mayBeInExpression: boolean): boolean {
  // Nearly every declaration starts its line, and this is asked of each one in the workspace.
  let start = text.endsWith('export ', offset) ? offset - 'export '.length : offset;
  while (text[start - 1] === ' ') start--;
  if (start === 0 || text[start - 1] === '\n') return true;
  const nearby = text.slice(Math.max(0, offset - 200), offset);
  const before = nearby.split(/[\r\n]/).at(-1) ?? '';
  return !commentStart.test(before) && (mayBeInExpression || statementStart.test(before));
}
