import { isInstructionFile } from '#agents';
import { grouped } from '#core';
import { isTestFile } from '#guards';
import type { OfferedTest } from './verdict.generated.js';

export const testLimits = { perReview: 5, characters: 16_000 };

export interface Surroundings {
  /** All files and links of the commit. */
  paths: string[];
  /** The root of the reviewer's worktree. */
  worktree: string;
  maskSecrets: (text: string) => string;
}

// Hidden folders hold hooks and settings. The other characters are no name on some system, or mean something to a shell.
const plainName = /^[\p{L}\p{N}_@+[(][\p{L}\p{M}\p{N}_@+[\]().-]{0,100}$/u;
const plainValue = /-?\b\d+(\.\d+)?\b|\b(true|false|True|False)\b/g;

/** Why a reviewer's file may not join the work, as a phrase. No spec, backlog, prompt or config has the name of a test. */
export function faultOf(test: OfferedTest, { paths, worktree, maskSecrets }: Surroundings): string | undefined {
  const { path, content, control = '' } = test;
  if (path.length > 300 || !path.split('/').every((name) => plainName.test(name)))
    return 'has no plain path inside the workspace';
  if (!isTestFile(path) || isInstructionFile(path)) return 'is not named as a test file is';
  if (paths.some((other) => collides(path, other))) return 'is no new file, or lies behind a link';
  if (Math.max(content.length, control.length) > testLimits.characters)
    return `has more than ${grouped(testLimits.characters)} characters`;
  if ([path, content, control].some((text) => maskSecrets(text) !== text)) return 'holds a secret';
  return content.includes(worktree) ? "holds the path of the reviewer's own folder" : undefined;
}

/** Two texts that differ in no more than this both load, or both do not. A string could be the path of an import. */
export function differsOnlyInValues(content: string, control: string): boolean {
  const withoutValues = (text: string): string =>
    text.trim().replace(plainValue, (_, __, word) => (word ? 'true' : '0'));
  return content.trim() !== control.trim() && withoutValues(content) === withoutValues(control);
}

/** A file system may ignore case. */
function collides(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((path) => `${path.normalize('NFC').toLowerCase()}/`);
  return a.startsWith(b) || b.startsWith(a);
}
