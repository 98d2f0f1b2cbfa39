import { few } from '#core';
import { hasHook } from '#git';
import type { Worker } from '../worker.js';

/** How the checks in an agent's worktree fall short of the controller's, each as a few words. */
export interface Gaps {
  /** The checks that only the controller runs. */
  notRun: string[];
  /** What only the controller's gates are given. */
  lacking: string[];
}

export function gapsOf({ project, gitHooks, gateSite, agentSite }: Worker, withheld: string[]): Gaps {
  const { qa, review, services } = project.settings;
  const files = gateSite.copies.filter((path) => !agentSite.copies.includes(path));
  const hasHooks = ['pre-commit', 'prepare-commit-msg', 'commit-msg'].some((name) => hasHook(gitHooks, name));
  return {
    notRun: [
      ...(hasHooks ? ["the repository's git hooks"] : []),
      ...(qa ? ['live QA'] : []),
      ...(review.when === 'always' ? ['the review'] : []),
    ],
    lacking: [
      ...(services.up ? ['running services'] : []),
      ...(files.length > 0 ? [`the files ${few(files)}`] : []),
      ...(withheld.length > 0 ? [`the variables ${few(withheld)}`] : []),
    ],
  };
}
