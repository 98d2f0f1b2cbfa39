import type { ExecutorContext } from '@nx/devkit';
import { build, type BuildOptions } from '#loop';
import { writeStatus } from '#report';
import { inSession } from '../session.js';

export default function buildExecutor(
  { agent, ...options }: BuildOptions & { agent?: string },
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  return inSession(context, agent, (session, { folder }) => {
    const { name, backlog } = session.project;
    const emit: typeof session.emit = (event) => {
      session.emit(event);
      if (event.type === 'run-ended' && event.summary.states.length > 0)
        writeStatus(folder, name, { backlog, states: event.summary.states });
    };
    return build({ ...session, emit }, options);
  });
}
