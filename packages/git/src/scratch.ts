import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { identify } from '#process';

/** The path of a short-lived file in git's directory. */
export function scratchFile({ stateDirectory }: { stateDirectory: string }): string {
  mkdirSync(stateDirectory, { recursive: true });
  return join(stateDirectory, `scratch-${process.pid}-${randomUUID()}`);
}

/** Removes those that killed processes have left. */
export function removeOldScratch({ stateDirectory }: { stateDirectory: string }): void {
  for (const name of readdirSync(stateDirectory)) {
    const pid = Number(/^scratch-(\d+)-/.exec(name)?.[1]);
    if (pid && !identify(pid)) rmSync(join(stateDirectory, name), { force: true });
  }
}
