import { acquireLock, type Repository } from '#git';
import { startWatchdog } from '#process';
import { Journal } from '../journal.js';
import type { Session } from '../run.js';
import { recover, rememberProcesses } from './recover.js';

/** Has the workspace's worktrees and journal to itself, once it has cleared up after the last run. */
export async function alone<T>(
  session: Session,
  repository: Repository,
  work: (journal: Journal) => Promise<T>,
): Promise<T> {
  const { project, signal, emit } = session;
  const lock = await acquireLock(repository.stateDirectory, project.name, signal, (other) => {
    emit({ type: 'notice', text: `Waiting for the run of ${other} to end` });
  });
  try {
    const journal = new Journal(repository.stateDirectory);
    await recover(session, repository, journal);
    return await work(journal);
  } finally {
    lock.release();
  }
}

/** If the controller is killed during `work`, a watchdog ends its processes, or else the next start does. */
export async function watched<T>(
  { supervisor }: Session,
  repository: Repository,
  journal: Journal,
  work: () => Promise<T>,
): Promise<T> {
  journal.write('start', { run: supervisor.id });
  const watchdog = startWatchdog(supervisor.id);
  supervisor.onProcesses = (living) => {
    watchdog.tell(living);
    rememberProcesses(repository, living);
  };
  try {
    return await work();
  } finally {
    watchdog.dismiss();
  }
}
