import type { ExecutorContext } from '@nx/devkit';
import { verify } from '#loop';
import { inSession } from '../session.js';

export default function verifyExecutor(_options: object, context: ExecutorContext): Promise<{ success: boolean }> {
  return inSession(context, {}, verify);
}
