import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Identity } from './process-table.js';

export interface Watchdog {
  tell: (living: Identity[]) => void;
  dismiss: () => void;
}

/** Starts a small process that ends the run's processes if this one dies, so no agent goes on spending money. */
export function startWatchdog(runId: string): Watchdog {
  const program = fileURLToPath(new URL('watchdog-main.js', import.meta.url));
  const child = spawn(process.execPath, [program, runId], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a watchdog, the next start does its work.
  child.on('error', () => {}).unref();
  child.stdin.on('error', () => {});
  return {
    tell: (living) => void child.stdin.write(`${JSON.stringify(living)}\n`),
    dismiss: () => void child.kill('SIGKILL'),
  };
}
