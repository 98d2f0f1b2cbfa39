import { boxOf } from './box.js';
import { codeIn, codePattern } from './escape.js';
import { linesUnder } from './headings.js';
import { type Line, textOfLine } from './lines.js';

// Without backticks, only a well-known program tells a command from a sentence.
const bareCommand =
  /^(?:\.\/\S|(?:npm|npx|pnpm|yarn|bun|deno|node|nx|make|just|sh|bash|go|cargo|python3?|pytest|uv|ruff|mypy|dotnet|mvn|gradle|golangci-lint)(?: |$))/;

export const gatesHeading = /^\P{L}*validation commands?:?$/iu;

/** A plan's validation commands: each list item's code, and each fenced block as one script that stops at its first failure. */
export function gatesIn(lines: Line[]): string[] {
  const commands: string[] = [];
  let script: string[] | undefined;
  for (const line of linesUnder(lines, gatesHeading)) {
    if (line.kind === 'item') commands.push(commandOfItem(boxOf(line)?.text ?? line.content));
    if (line.kind !== 'code') continue;
    if (!/^(```|~~~)/.test(line.content)) {
      const text = textOfLine(line).trim().replace(/^\$ /, '');
      if (text !== '' && !text.startsWith('#')) script?.push(text);
    } else if (script) {
      commands.push(script.length > 1 ? strictScript(script) : (script[0] ?? ''));
      script = undefined;
    } else script = [];
  }
  return [...new Set(commands)].filter(Boolean);
}

/** `set -e` lets the script go on when `a` fails in `a && b`, so that status is raised again. */
function strictScript(lines: string[]): string {
  const commands = lines.join('\n').split(/(?<!\\|&&|\|)\n/);
  const isChain = (command: string): boolean => command.includes('&&') && !/(\b(then|do)|[{(]|;;)$|<</.test(command);
  return ['set -e', ...commands.flatMap((command) => (isChain(command) ? [command, '(exit $?)'] : command))].join('\n');
}

/** The code may follow a label and be followed by a remark. A sentence that merely holds some is not run. */
function commandOfItem(text: string): string {
  const code = codePattern.exec(text);
  if (!code) return bareCommand.test(text.trim()) ? text.trim() : '';
  return (/^(?:[^`]{1,40}:[*_]*\s*|run\s+)?$/i.test(text.slice(0, code.index)) && codeIn(code)) || '';
}
