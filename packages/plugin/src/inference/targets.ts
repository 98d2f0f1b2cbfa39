import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import type { RalphPluginOptions } from './options.js';

export type { RalphPluginOptions };

export const defaultTargetNames = {
  planTargetName: 'ralph-plan',
  buildTargetName: 'ralph-build',
  reviewTargetName: 'ralph-review',
  verifyTargetName: 'ralph-verify',
  syncTargetName: 'ralph-sync',
  statusTargetName: 'ralph-status',
};

export function ralphTargets(
  options: RalphPluginOptions | undefined,
): Pick<ProjectConfiguration, 'targets' | 'metadata'> {
  const names = { ...defaultTargetNames, ...options };
  // A cache hit replays output, never commits, so it would call an open backlog done.
  const target = (executor: string, description: string): TargetConfiguration => ({
    executor: `nx-ralph:${executor}`,
    cache: false,
    metadata: { description },
  });
  const targets = {
    // Planners share a worktree. The draft has a cache of its own, since Nx's would put an old backlog back.
    [names.planTargetName]: {
      ...target('plan', 'Add the gaps between specs and code to the backlog'),
      parallelism: false,
    },
    [names.buildTargetName]: target('build', 'Work through the backlog with a coding agent'),
    [names.reviewTargetName]: { ...target('review', 'Have an agent review an existing branch'), parallelism: false },
    [names.verifyTargetName]: target('verify', 'Run the verify layers and the checks of finished tasks'),
    [names.syncTargetName]: target('sync', "Compare the spec's models with the code"),
    [names.statusTargetName]: target('status', 'Show the state of the backlog'),
  };
  return { targets, metadata: { targetGroups: { Ralph: Object.keys(targets) } } };
}
