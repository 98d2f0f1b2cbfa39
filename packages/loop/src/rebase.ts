import { changesBetween, commitTree, editTree } from '#git';
import type { Rejection, Work } from './journal.generated.js';
import { advance, progressOf } from './progress.js';
import type { Job, Run } from './run.js';
import { prepareTip } from './worktrees/open.js';

/** Puts work on the branch's tip, which the user or an earlier task may have moved. */
export async function rebase(run: Run, work: Work, tip: string): Promise<Work | { rejection: Rejection }> {
  if (work.base === tip) return work;
  const { repository, gateSite } = run;
  const commit = await commitTree(repository.git, await withoutBacklog(run, work), work.base, 'Work to put on the tip');
  const moved = await gateSite.worktree.transplant(commit, tip, gateSite.kept);
  if ('tree' in moved)
    return { ...work, base: tip, commit: await commitTree(repository.git, moved.tree, tip, 'Work on the tip') };
  const summary = `The work conflicts with newer commits in ${moved.conflicts.slice(0, 10).join(', ') || 'its files'}.`;
  return {
    rejection: {
      kind: 'conflict',
      summary,
      detail: `${summary} See it with \`git show ${work.commit}\`, and make the same change on today's code.`,
    },
  };
}

/** Shows the agent's worktree the tip, with the work that the last attempt left. */
export async function carryOver(run: Run, job: Job, tip: string): Promise<void> {
  const { work } = progressOf(run, job);
  const moved = work && (await rebase(run, work, tip));
  if (moved && 'rejection' in moved)
    advance(run, job, 'work set aside', { work: undefined, rejections: [moved.rejection] });
  if (moved && 'commit' in moved) {
    const tree = await withoutBacklog(run, moved);
    if ('tree' in (await run.agentSite.prepare({ head: tip, tree, tip }))) return;
    // Work that breaks the install is the very thing that the next agent has to fix.
    await prepareTip(run.agentSite, tip);
    return run.agentSite.show(tip, tree, run.agentSite.kept);
  }
  await prepareTip(run.agentSite, tip);
}

/** The status is the controller's to write, and would conflict with every other task's. */
async function withoutBacklog({ repository, inputs }: Run, { base, commit }: Work): Promise<string> {
  const { files } = await inputs.backlog(base);
  const edits = (await changesBetween(repository, base, commit)).flatMap(({ before, after }) => {
    const path = (before ?? after)?.path ?? '';
    return files.includes(path) ? { path, content: before } : [];
  });
  return edits.length > 0 ? editTree(repository, commit, edits) : commit;
}
