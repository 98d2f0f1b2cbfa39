import { listed } from '#core';
import { gainedText } from '#git';
import { type Check, passedUnless } from '#loop';

// Logs, reports and notes quote paths as a matter of course, and nothing follows those.
const followsPaths =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|cs|php|sh|ya?ml|toml)$|(^|\/)(package|project|nx|tsconfig[\w.-]*)\.json$/;

/** A path into the agent's worktree works while the gates run, even to an ignored file, and nowhere afterwards. */
export const ownPaths = {
  phase: 'work',
  async run({ changes }, context) {
    const root = context.writtenIn ?? context.agentSite.worktree.root;
    const followed = changes.filter(({ after }) => after && (after.mode === '120000' || followsPaths.test(after.path)));
    const paths = await gainedText(context.repository, followed, root);
    if (paths.length === 0) return { status: 'passed' };
    return passedUnless({
      kind: 'gate',
      summary: `${paths[0]} holds an absolute path into the agent's worktree.`,
      detail: `These hold the absolute path ${root}, which exists in no other checkout. Use relative paths:\n${listed(paths)}`,
    });
  },
} satisfies Check;
