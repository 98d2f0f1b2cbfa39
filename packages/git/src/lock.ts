import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, RalphError } from '#config';
import { identify, type Identity, isAlive, ownIdentity } from '#process';

export interface Lock {
  release: () => void;
}

interface Holder {
  project: string;
  process: Identity;
  parent?: Identity;
}

// Nx exits at Ctrl-C before its executor has cleared up, and the user may start again at once.
const orphanPatienceMs = 20_000;
// Each look starts a program where there is no /proc.
const lookEveryMs = process.platform === 'linux' ? 50 : 250;

let parent: Identity | undefined;

/**
 * Locks a folder of state. A run for another project waits, one for the same is refused.
 * A lock holds for as long as its process lives, however long that is. Each new holder takes the next number, so of
 * two runs that both find the last holder dead, only one wins.
 */
export async function acquireLock(
  stateDirectory: string,
  project: string,
  signal: Pick<AbortSignal, 'throwIfAborted'>,
  onWait: (project: string) => void,
  what = 'ralph-build',
): Promise<Lock> {
  const directory = join(stateDirectory, 'locks');
  mkdirSync(directory, { recursive: true });
  const self = JSON.stringify({ project, process: ownIdentity(), parent: (parent ??= identify(process.ppid)) });
  const since = Date.now();
  const wanted = join(stateDirectory, 'wanted');
  // Those who wait look only now and then, so one who lets go and asks again at once would never let them in.
  if (existsSync(wanted)) {
    rmSync(wanted, { force: true });
    await sleep(2 * lookEveryMs);
  }
  for (let hasSaidSo = false; ;) {
    signal.throwIfAborted();
    const last = Math.max(0, ...numbers(directory));
    const holder = readHolder(join(directory, String(last)));
    if (!holder || !isAlive(holder.process)) {
      const lock = claim(directory, last + 1, self);
      if (lock && hasSaidSo) rmSync(wanted, { force: true });
      if (lock) return lock;
      continue;
    }
    const isEnding = holder.parent && !isAlive(holder.parent) && Date.now() - since < orphanPatienceMs;
    if (holder.project === project && !isEnding) {
      throw new RalphError(
        `${what} is already running for ${project} (process ${holder.process.pid}). Wait for it, or stop it first.`,
      );
    }
    if (!hasSaidSo) onWait(holder.project);
    hasSaidSo = true;
    writeFileSync(wanted, '');
    await sleep(lookEveryMs);
  }
}

/** The project whose run holds the lock now. */
export function lockedProject(stateDirectory: string): string | undefined {
  const directory = join(stateDirectory, 'locks');
  const holder = existsSync(directory)
    ? readHolder(join(directory, String(Math.max(0, ...numbers(directory)))))
    : undefined;
  return holder && isAlive(holder.process) ? holder.project : undefined;
}

function claim(directory: string, number: number, self: string): Lock | undefined {
  const draft = join(directory, `draft-${process.pid}`);
  const file = join(directory, String(number));
  try {
    // A link appears whole or not at all, so nobody reads a half-written lock.
    writeFileSync(draft, self);
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const others = numbers(directory).filter((other) => other !== number);
  if (others.some((other) => other > number)) return undefined;
  for (const other of others) rmSync(join(directory, String(other)), { force: true });
  return { release: () => release(file) };
}

/** The file stays, empty, so that its number is not given out again. */
function release(file: string): void {
  try {
    truncateSync(file);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

function numbers(directory: string): number[] {
  return readdirSync(directory).map(Number).filter(Number.isInteger);
}

function readHolder(file: string): Holder | undefined {
  try {
    const holder = JSON.parse(readFileSync(file, 'utf8')) as Partial<Holder>;
    return holder.process && (holder as Holder);
  } catch {
    return undefined;
  }
}
