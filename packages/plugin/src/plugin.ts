// Like entries.ts, and for the same reason, this file imports nothing but types.
import type { CreateNodesV2 } from '@nx/devkit';
import type { RalphPluginOptions } from './inference/targets.js';

export const name = 'nx-ralph/plugin';

const watched = [
  '**/project.json',
  '**/package.json',
  '**/prd.json',
  '**/TASKS.json',
  '**/tasks.json',
  '**/ralph-workspace/progress.json',
  '**/IMPLEMENTATION_PLAN.md',
  // An @ means something else in Nx's globs.
  '**/*fix_plan.md',
  '**/.agent/task.md',
  '**/tasks.md',
  '**/TASKS.md',
  '**/docs/plans/*.md',
  '**/specs/**/*.md',
  '**/CONTEXT.json',
  'ralph.config.*',
  'pnpm-workspace.yaml',
];

const infer: CreateNodesV2<RalphPluginOptions>[1] = async (...args) =>
  (await import('./inference/infer.js')).infer(...args);

export const createNodesV2: CreateNodesV2<RalphPluginOptions> = [`{${watched.join(',')}}`, infer];
export const createNodes = createNodesV2;
