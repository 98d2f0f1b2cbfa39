import type { GateResult } from '#core';
import { distrustGates, runRound } from '#gates';
import { editTree } from '#git';
import type { CheckContext } from '#loop';
import type { LayerCheck } from '#project';

export interface Trial {
  checks: LayerCheck[];
  label: string;
  only?: string[];
  commit: string;
  /** The last commit that has landed. */
  tip: string;
  path: string;
  content: string;
}

/** Runs layers on a commit with one file put in, and without the cache. Where they cannot start, there is no result. */
export async function runWithFile(
  context: CheckContext,
  { commit, tip, path, content, ...round }: Trial,
): Promise<GateResult[]> {
  const tree = await editTree(context.repository, commit, [{ path, content: Buffer.from(content) }]);
  const contents = { head: commit, tree, tip };
  const results = await runRound(context, { ...round, contents, useCache: false, endsRound: () => false });
  distrustGates(context, { hasFailed: true });
  return 'failure' in results ? [] : results;
}
