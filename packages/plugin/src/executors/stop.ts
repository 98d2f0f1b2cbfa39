const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts on a signal, or when Nx itself has gone and left this executor behind. */
export function watchForStop(): { signal: AbortSignal; dispose: () => void } {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const ignore = (): void => {};
  // Nx's own handlers exit at once, before the agent is ended and its work saved.
  const displaced = signals.map((name) => [name, process.listeners(name)] as const);
  for (const name of signals) process.removeAllListeners(name).on(name, stop);
  // Once Nx is gone, nobody reads the output. That must not end the clearing up.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', ignore);
  const parent = process.ppid;
  const watch = setInterval(() => isRunning(parent) || stop(), 500).unref();
  return {
    signal: controller.signal,
    dispose() {
      clearInterval(watch);
      for (const [name, listeners] of displaced) {
        process.off(name, stop);
        for (const listener of listeners) process.on(name, listener);
      }
    },
  };
}

/** Elsewhere an orphan gets a new parent, but on Windows it keeps the dead one's id. */
function isRunning(parent: number): boolean {
  if (process.platform !== 'win32') return process.ppid === parent;
  try {
    return process.kill(parent, 0);
  } catch {
    return false;
  }
}
