import type { ExecutorContext } from '@nx/devkit';
import { verify } from '#loop';
import { afterBuilds } from '../after-builds.js';
import { errorReporter } from '../check-errors.js';

export default function verifyExecutor(_options: object, context: ExecutorContext): Promise<{ success: boolean }> {
  return afterBuilds(context, verify, errorReporter(context, 'verify'));
}
