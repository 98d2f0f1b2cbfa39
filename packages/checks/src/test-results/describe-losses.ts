import { posix } from 'node:path';
import { few, testName, type TestResult } from '#core';
import { foldersAbove, toolOf } from '#guards';
import type { Candidate, Contest } from '#loop';

/** One line for each file that has lost tests, unless the task may change that file or what chooses its tests. */
export function describeLosses(
  lost: TestResult[],
  { changes, paths }: Pick<Candidate, 'changes' | 'paths'>,
  isAllowed: (path: string) => boolean,
): Contest['weakenings'] {
  return [...new Set(lost.map(({ file }) => file))].flatMap((file) => {
    const moved = changes.find(({ before }) => before?.path === file)?.after?.path;
    const above = paths.filter((path) => file === '' || foldersAbove(file).includes(posix.dirname(path)));
    const configs = above.filter((path) => toolOf(path)?.checks === 'tests');
    const manifests = above.filter((path) => /(^|\/)(package|project|nx)\.json$/.test(path));
    const suspects = file === '' ? paths : [moved ?? file, file, ...configs, ...manifests];
    if (suspects.some(isAllowed)) return [];
    const path = (paths.includes(file) ? undefined : configs[0]) ?? suspects[0] ?? file;
    const isOwnFile = path === (moved ?? file);
    const tests = lost.filter((test) => test.file === file);
    const names = few(tests.map((test) => (isOwnFile && test.name ? `"${test.name}"` : testName(test))));
    const what =
      tests.length === 1 ? 'a test that ran before and no longer runs' : 'tests that ran before and no longer run';
    return { path, reason: `${isOwnFile ? 'has' : 'was changed, and leaves'} ${what}: ${names}` };
  });
}
