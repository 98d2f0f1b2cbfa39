import { failingTests, type GateResult } from '#core';
import type { TreeEdit } from '#git';
import { isTestFile } from '#guards';
import type { Candidate, Contest } from '#loop';

/**
 * Which of the files that were put back are why the gates failed then. Some were only put back along with the others:
 * a test that has merely moved, a new one, and one whose old cases all passed.
 */
export function neededChanges(
  changes: Candidate['changes'],
  putBack: TreeEdit[],
  failures: GateResult[],
): Contest['weakenings'] {
  const all = [...new Set(putBack.map(({ path }) => path))].map((path) => {
    const { before, after } = changes.find((one) => [one.before?.path, one.after?.path].includes(path)) ?? {};
    const isMoved = before && after && before.path !== after.path;
    return {
      path: after?.path ?? path,
      paths: [before?.path, after?.path],
      isEdited: before ? before.oid !== after?.oid : !isTestFile(path),
      from: isMoved ? before.path : undefined,
    };
  });
  const files = all.filter(({ path }, index) => all.findIndex((one) => one.path === path) === index);
  const isNamed = failures.every((failure) => failingTests(failure).length > 0);
  const failing = new Set(failures.flatMap(failingTests).map(({ file }) => file));
  const hasFailed = ({ paths }: (typeof files)[number]): boolean => paths.some((path) => path && failing.has(path));
  const mayBeCause = (file: (typeof files)[number]): boolean =>
    hasFailed(file) || !isTestFile(file.path) || !isNamed || failing.has('');
  const edited = files.filter(({ isEdited }) => isEdited);
  const needed = [edited.filter(mayBeCause), files.filter(hasFailed), edited].find((some) => some.length > 0) ?? files;
  return needed.map((file) => {
    const what = file.from ? `was moved from ${file.from}${file.isEdited ? ' and changed' : ''}` : 'was changed';
    return {
      path: file.path,
      reason:
        needed.length === 1 || needed.every(hasFailed)
          ? `${what}, and the gates pass only with that change`
          : `${what}, and is one of ${needed.length} files without whose changes the gates fail`,
    };
  });
}
