import { type Finished, shell, succeeded, whyItEnded } from '#process';
import { limitsFor, type Session } from '#project';
import type { Journal } from '#state';
import type { Place } from '#workspace';
import type { GateContext } from './context.js';

export interface Services {
  /** Why they did not come up. They have to be stopped all the same. */
  failure?: string;
  stop: () => Promise<void>;
}

/** Whatever `services.up` leaves running is ended after `services.down`. */
export async function startServices(session: Session & { journal?: Journal }, place: Place): Promise<Services> {
  const { project, supervisor, signal, journal } = session;
  const { up, down } = project.settings.services;
  if (down) journal?.write('services up', { services: { down, cwd: place.cwd } });
  let started: Finished | undefined;
  const stop = async (): Promise<void> => {
    if (down) await stopServices(session, down, place).finally(started?.release);
    else await started?.release();
    if (down) journal?.write('services down', { services: null });
  };
  try {
    if (up)
      started = await supervisor.run(shell(up), { ...place, ...limitsFor(session, 'services'), keepDescendants: true });
    signal.throwIfAborted();
  } catch (error) {
    await stop();
    throw error;
  }
  return started && !succeeded(started)
    ? { failure: `services.up ${whyItEnded(started)}.\n${started.output}`.trim(), stop }
    : { stop };
}

/** The same in the gates' worktree. `services.down` runs as the user, so it must not find a script that a test has rewritten. */
export async function startGateServices(context: GateContext): Promise<Services> {
  const { gateSite: site, project } = context;
  const { failure, stop } = await startServices(context, site.placeAsUser);
  const mayBeRewritten = failure === undefined && project.settings.services.down !== undefined;
  return { failure, stop: mayBeRewritten ? async () => void (await site.worktree.restoreFiles().finally(stop)) : stop };
}

/** Runs `work` while services are up, and stops them. */
export async function withServices<T>(
  starting: Promise<Services>,
  work: () => Promise<T>,
): Promise<T | { failure: string }> {
  const { failure, stop } = await starting;
  try {
    return failure === undefined ? await work() : { failure };
  } finally {
    await stop();
  }
}

/** Runs even after Ctrl-C, though not for long. */
export async function stopServices(session: Session, down: string, place: Place): Promise<void> {
  const limits = limitsFor(session, 'services');
  const timeoutSeconds = session.signal.aborted ? Math.min(limits.timeoutSeconds, 15) : limits.timeoutSeconds;
  const finished = await session.supervisor.run(shell(down), { ...place, log: limits.log, timeoutSeconds });
  if (!succeeded(finished))
    session.emit({ type: 'warning', text: `services.down ${whyItEnded(finished)}.\n${finished.output}`.trim() });
}
