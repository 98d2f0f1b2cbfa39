import type { ExecutorContext } from '@nx/devkit';
import { RalphError } from '#config';
import { readStatus } from '#loop';
import { statusLines, writeStatus } from '#report';
import { cached } from '../cached.js';
import { inSession } from '../session.js';

export default function statusExecutor(_options: object, context: ExecutorContext): Promise<{ success: boolean }> {
  return cached(context, () => runStatus(context));
}

function runStatus(context: ExecutorContext): Promise<{ success: boolean }> {
  return inSession(context, {}, async (session, { folder, print }) => {
    const { project } = session;
    const status = await readStatus(session);
    writeStatus(folder, project.name, status);
    print(statusLines(project.name, status).join('\n'));
    if (status.problem) throw new RalphError(status.problem);
    return true;
  });
}
