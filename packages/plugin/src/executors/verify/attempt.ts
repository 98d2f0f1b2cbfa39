import { realpathSync } from 'node:fs';
import type { ExecutorContext } from '@nx/devkit';
import { verifyAttempt } from '#checks';
import { RalphError } from '#config';
import { readAttemptFile } from '#loop';
import { inSession } from '../session.js';

/** `--attempt` goes by the controller's config, and not by the file in the agent's worktree. */
export async function attemptExecutor(context: ExecutorContext): Promise<{ success: boolean }> {
  const { root, projectName = '', targetName = '' } = context;
  try {
    const attempt = readAttemptFile(realpathSync(root), projectName, targetName);
    return await inSession(context, { config: attempt.config }, (session) => verifyAttempt(session, attempt));
  } catch (error) {
    if (!(error instanceof RalphError)) throw error;
    process.stderr.write(`${error.message}\n`);
    return { success: false };
  }
}
