import type { ExecutorContext } from '@nx/devkit';
import { verify } from '#checks';
import type { Session } from '#project';
import { commandFolder } from '#state';
import { afterBuilds } from '../after-builds.js';
import { errorReporter } from '../check-errors.js';
import { nxProcess, tasksOf } from '../nx-command.js';
import { attemptExecutor } from './attempt.js';

export default function verifyExecutor(
  { attempt }: { attempt?: boolean },
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  if (attempt) return attemptExecutor(context);
  const check = (session: Session): Promise<boolean> => {
    const isAlone = tasksOf(session, context, 'verify').length < 2;
    return verify(session, isAlone ? undefined : commandFolder(session.workspace.root, nxProcess()));
  };
  return afterBuilds(context, check, errorReporter(context, 'verify'));
}
