import { posix } from 'node:path';
import { fenced, listed } from '#core';
import { changesBetween, type FilePatch, findCommit, patchesBetween, pathsOf } from '#git';
import { render } from '#inputs';
import type { CheckContext } from '#loop';
import type { Subject } from './subject.js';
import { contestedPaths } from './verdict.js';

export const diffFile = '.nx-ralph/change.diff';
export const sinceFile = '.nx-ralph/since-last-review.diff';

/** The subject's diff, without the status that the controller wrote. */
export async function patchesOf(
  { repository, project }: CheckContext,
  { base, commit, paths }: Subject,
): Promise<FilePatch[]> {
  const own = [...project.backlogFiles, project.knownIssues, project.followUps];
  return (await patchesBetween(repository, base, commit))
    .filter(({ path }) => !own.includes(path) && (paths?.has(path) ?? true))
    .map(({ path, text }) => ({ path, text: withHiddenMarksShown(text) }));
}

/** What has become of the subject's files since the last round. Undefined where git no longer has that round's commit. */
export async function patchesSinceLastRound(context: CheckContext, subject: Subject): Promise<FilePatch[] | undefined> {
  const { repository } = context;
  const { base, commit, earlier } = subject;
  const last = earlier?.commit;
  if (!last || !(await findCommit(repository, `${last}^`))) return undefined;
  // A file that the work no longer touches has changed too.
  const paths =
    subject.paths ??
    new Set(
      pathsOf([
        ...(await changesBetween(repository, `${last}^`, last)),
        ...(await changesBetween(repository, base, commit)),
      ]),
    );
  return patchesOf(context, { ...subject, base: last, paths });
}

export function changeSection(context: CheckContext, subject: Subject, patches: FilePatch[], room: number): string {
  const diff = diffWithin(context, subject, { file: diffFile, patches }, room);
  return render('review-change', { file: diffFile, diff: diff || 'It is empty, so judge the files as they are.' });
}

export function sinceSection(context: CheckContext, subject: Subject, patches: FilePatch[], room: number): string {
  const diff = diffWithin(context, subject, { file: sinceFile, patches }, room);
  return render('review-since', { file: sinceFile, diff: diff || 'None of its files has changed.' });
}

/** As many whole files as fit in `room` characters: the contested ones first, then the shortest, and never a lockfile. */
function diffWithin(
  { workspace }: CheckContext,
  subject: Subject,
  { file, patches }: { file: string; patches: FilePatch[] },
  room: number,
): string {
  const contested = contestedPaths(subject);
  const rank = ({ path }: FilePatch): number => Number(!contested.includes(path));
  const shown = new Set<FilePatch>();
  for (const patch of patches.toSorted((a, b) => rank(a) - rank(b) || a.text.length - b.text.length)) {
    if (patch.text.length > room || workspace.dependencies.lockfiles.includes(posix.basename(patch.path))) continue;
    shown.add(patch);
    room -= patch.text.length;
  }
  const texts = patches.filter((patch) => shown.has(patch)).map(({ text }) => text);
  const rest = patches.filter((patch) => !shown.has(patch)).map(({ path }) => path);
  return [
    ...(texts.length > 0 ? [fenced(texts.join('\n'))] : []),
    ...(rest.length > 0 ? [render('review-left-out', { file, files: listed(rest, 200) })] : []),
  ].join('\n\n');
}

/** Characters that make code read otherwise than it runs. */
function withHiddenMarksShown(text: string): string {
  return text.replace(
    /[^\P{Cc}\r\n\t]|\r(?!\n|$)|[\u2028-\u202e\u2066-\u2069]/gu,
    (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}
