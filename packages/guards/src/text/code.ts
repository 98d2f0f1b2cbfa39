import { isJavaScript } from '../paths.js';
import { lexemesOf, lineCounter } from './lexemes.js';

/** A line of a file, or a part of one. */
export interface Line {
  text: string;
  line: number;
}

export interface Code {
  /** The text with blanks for its comments, and for the strings that hold more than one word. */
  code: string;
  comments: Line[];
}

/** Takes a file apart, so that a search of its code finds nothing that a comment, a message or a template merely mentions. */
export async function readCode(path: string, source: string): Promise<Code> {
  const text = isJavaScript(path) ? (await import('../syntax/index.js')).withoutProse({ path, text: source }) : source;
  const comments: Line[] = [];
  const parts: string[] = [];
  let end = 0;
  for (const { kind, text: lexeme, start, line } of lexemesOf(path, text)) {
    if (kind === 'comment') comments.push({ text: lexeme, line });
    else if (kind !== 'string' || !/\s/.test(lexeme)) continue;
    parts.push(text.slice(end, start), lexeme.replace(/[^\n]/g, ' '));
    end = start + lexeme.length;
  }
  return { code: parts.join('') + text.slice(end), comments };
}

/** The matches of a global pattern. */
export function matchesIn(text: string, pattern: RegExp): Line[] {
  const lineAt = lineCounter(text);
  return Array.from(text.matchAll(pattern), (match) => ({ text: match[0], line: lineAt(match.index) }));
}
