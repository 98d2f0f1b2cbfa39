import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { excerpt, type Mask } from '#process';
import type { AgentEnding } from './agent.js';

export interface Shortener {
  line: (text: string) => string;
  text: (text: string) => string;
  ending: (ending: AgentEnding) => AgentEnding;
}

const lineLimit = 120;
const textLimit = 800;

/** Makes an agent's words fit to show. It masks before it cuts, since half a secret is no longer recognised. */
export function createShortener(mask: Mask, cwd: string): Shortener {
  const clean = (raw: string): string =>
    mask(stripVTControlCharacters(raw))
      .replaceAll(cwd + sep, '')
      .replace(/[^\P{Cc}\n]/gu, ' ')
      .trim();
  const text = (raw: string): string => excerpt(clean(raw), textLimit);
  return {
    text,
    line(raw) {
      const line = clean(raw).replace(/\s+/g, ' ');
      return line.length <= lineLimit ? line : `${line.slice(0, lineLimit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
    },
    ending(ending) {
      if ('message' in ending) return { ...ending, message: text(ending.message) };
      return 'why' in ending ? { ...ending, why: text(ending.why) } : ending;
    },
  };
}
