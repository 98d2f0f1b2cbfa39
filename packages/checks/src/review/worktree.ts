import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isInstructionFile } from '#agents';
import { resultPath } from '#calls';
import { changesBetween, editTree, undoing } from '#git';
import type { CheckContext } from '#loop';
import { prepareTip } from '#worktrees';
import type { Subject } from './subject.js';

export interface Handout {
  /** Relative to the workspace root in the worktree, and beside the result file. */
  path: string;
  content: string | { copyOf: string };
}

/**
 * Shows the subject in the agent's worktree while `work` runs, and resets it afterwards. The commit that lands is made
 * already, so nothing that happens here can reach it.
 */
export async function inReviewWorktree<T>(
  context: CheckContext,
  subject: Subject,
  handouts: Handout[],
  work: () => Promise<T>,
): Promise<T> {
  const site = context.agentSite;
  const tree = await withInstructionsAsBefore(context, subject);
  // What the coder did to the installed files must not pass for the change's own behaviour.
  site.distrustIfTouched();
  await prepareTip(site, subject.base, tree);
  await site.worktree.handOver([
    ...site.copies,
    ...context.baseline.byproducts,
    'node_modules',
    '.nx',
    dirname(resultPath),
  ]);
  mkdirSync(site.worktree.file(dirname(resultPath)), { recursive: true });
  for (const { path, content } of handouts) {
    if (typeof content === 'string') writeFileSync(site.worktree.file(path), content);
    else copyFileSync(content.copyOf, site.worktree.file(path));
  }
  const result = await work();
  site.distrustIfTouched();
  await site.show(subject.base, tree, site.kept);
  return result;
}

/** A CLI obeys such files by itself, so a change to one could tell the reviewer what to say. */
async function withInstructionsAsBefore({ repository }: CheckContext, { base, commit }: Subject): Promise<string> {
  const edits = undoing(await changesBetween(repository, base, commit)).filter(({ path }) => isInstructionFile(path));
  return edits.length > 0 ? editTree(repository, commit, edits) : commit;
}
