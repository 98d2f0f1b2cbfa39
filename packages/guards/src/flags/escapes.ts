import type { Flag } from '#core';
import type { Comparison } from '../comparison.js';
import { isWritten } from '../config/survivors.js';
import { quote } from '../finding.js';
import { isCode } from '../paths.js';
import { editsOf } from '../product/files.js';
import { isFixture } from '../tests/names.js';
import { addedTo } from '../text/added.js';
import { matchesIn, readCode } from '../text/code.js';

const suppressingComment =
  /(?:\/\/|\/\*+|#)\s*(@ts-(?:ignore|expect-error|nocheck)|(?:es|ox|style)lint-disable|tslint:disable|(?:biome|deno-lint)-ignore|(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)|(?:\w+: *)?noqa|(?:type|pyright|mypy): *ignore|(?:pylint|rubocop): *disable|pragma: *no cover|nosec|nolint|NOSONAR).*/i;
const suppressingCode = /#!?\[allow\([^)\n]*\)\]|@Suppress(?:Warnings)?\b|#pragma warning disable.*/g;
const castToAny = /\bas\s+any\b|(?<![\w$>.])<any>|\bcast\(\s*(?:\w+\.)?Any\b/g;
const mayEscape = new RegExp(
  [suppressingComment, suppressingCode, castToAny].map(({ source }) => source).join('|'),
  'i',
);

// The flags go into a prompt.
const mostFlagsPerFile = 5;

interface Escape extends Flag {
  /** The line as it is written, by which an old one is known. */
  source: string;
}

/** Finds the new ways round a linter or a type check: suppressions, and casts to `any`. */
export async function findEscapes(comparison: Comparison): Promise<Flag[]> {
  const edits = await editsOf(comparison, (path) => isCode(path) && isWritten(path) && !isFixture(path));
  if (!edits.some(({ after }) => mayEscape.test(after))) return [];
  const files = await Promise.all(
    edits.map(async ({ path, before, after }) => ({
      old: await escapesIn(path, before),
      now: await escapesIn(path, after),
    })),
  );
  const [old, now] = [files.flatMap((file) => file.old), files.flatMap((file) => file.now)];
  // An escape whose line was edited is no new one.
  const grown = new Set(addedTo(old, now, ({ reason }) => reason).map(({ reason }) => reason));
  const added = new Set(addedTo(old, now, ({ source }) => source).filter(({ reason }) => grown.has(reason)));
  return files.flatMap((file) => {
    const flags = file.now.filter((escape) => added.has(escape)).map(({ source, ...flag }) => flag);
    const [next, ...others] = flags.splice(mostFlagsPerFile);
    return next
      ? [...flags, { path: next.path, reason: `has ${others.length + 1} more suppressions or casts` }]
      : flags;
  });
}

async function escapesIn(path: string, text: string): Promise<Escape[]> {
  if (!mayEscape.test(text)) return [];
  const { code, comments } = await readCode(path, text);
  const lines = text.split('\n');
  const escape = (line: number, reason: string): Escape => ({
    path,
    line,
    reason,
    source: lines[line - 1]?.trim() ?? '',
  });
  const suppressions = comments.flatMap(({ text: comment, line }) =>
    (suppressingComment.exec(comment) ?? []).slice(0, 1).map((found) => ({ text: found, line })),
  );
  return [
    ...[...suppressions, ...matchesIn(code, suppressingCode)].map(({ text: found, line }) =>
      escape(line, `suppresses a check with ${quote(found)}`),
    ),
    ...matchesIn(code, castToAny).map(({ line }) => escape(line, 'casts to any')),
  ];
}
