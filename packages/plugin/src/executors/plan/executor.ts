import type { ExecutorContext } from '@nx/devkit';
import { plan } from '#loop';
import { inSession } from '../session.js';

export interface PlanExecutorOptions {
  regenerate?: boolean;
  agent?: string;
  dryRun?: boolean;
}

export default function planExecutor(
  { agent, ...options }: PlanExecutorOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  const skipCache = [process.env.NX_SKIP_NX_CACHE, process.env.NX_DISABLE_NX_CACHE].includes('true');
  return inSession(context, { agent, role: 'planner' }, async (session) => {
    await plan(session, { ...options, skipCache });
    return true;
  });
}
