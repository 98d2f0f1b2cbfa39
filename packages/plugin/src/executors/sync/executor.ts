import type { ExecutorContext } from '@nx/devkit';
import { sync } from '#loop';
import { inSession } from '../session.js';

export default function syncExecutor(
  { check }: { check?: boolean },
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  return inSession(context, {}, async (session) => (await sync(session)) || !check);
}
