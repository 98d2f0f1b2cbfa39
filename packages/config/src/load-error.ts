import { basename, dirname, isAbsolute, relative } from 'node:path';
import { lineAndColumn } from './text.js';

/** Words what went wrong while the config at `path` ran, with the file and line that it came from. */
export function describeLoadError(path: string, source: string, error: unknown): string {
  const { message, stack = '' } = error instanceof Error ? error : { message: String(error) };
  const [cause = '', next = ''] = message.split('\n').map((line) => line.trim());
  const unknownName = /^([\w$]+) is not defined$/.exec(cause)?.[1];
  const fix =
    unknownName === 'defineConfig'
      ? "Begin the file with: import { defineConfig } from 'nx-ralph';"
      : 'Fix the file and run again.';
  const place = parserPlace(path, next) ?? basename(path) + runtimeLine(path, source, stack, unknownName);
  return `${place} could not be loaded: ${cause}\n${fix}`;
}

/** jiti's parser names the file, which may be an imported one, and counts columns from 0. */
function parserPlace(path: string, text: string): string | undefined {
  const [, file = '', line, column] = /^(.+):(\d+):(\d+)$/.exec(text) ?? [];
  if (!isAbsolute(file)) return undefined;
  return `${relative(dirname(path), file).replaceAll('\\', '/')}:${line}:${Number(column) + 1}`;
}

/** The stack is that of the compiled code. Its columns mean nothing, and an unknown name gets an earlier line. */
function runtimeLine(path: string, source: string, stack: string, unknownName: string | undefined): string {
  const line = /^:\d+/.exec(stack.split(path)[1] ?? '')?.[0] ?? '';
  const name = unknownName?.replaceAll('$', '\\$');
  const offset = name ? source.search(new RegExp(`(?<![\\w$.'"/]|//.*)${name}(?![\\w$]|\\s*:)`)) : -1;
  return offset < 0 ? line : `:${lineAndColumn(source, offset)}`;
}
