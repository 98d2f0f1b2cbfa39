import { onTestFinished } from 'vitest';
import { exits } from './fixture.js';

/** Runs Nx, and returns the ids of the tasks that it took from a cache. */
export async function hitsOf(ws, args, { code = 0, env = {} } = {}) {
  const output = await exits(code, ws.nx([...args.split(' '), '--output-style=static'], env));
  return [...output.matchAll(/nx run (\S+).*\[(?:(?:local|remote) cache|existing outputs match)/g)]
    .map(([, id]) => id)
    .sort();
}

/** Nx's own defaults: a daemon, and each plugin in a process of its own. */
export function useDaemon(ws) {
  Object.assign(ws.env, { NX_DAEMON: 'true', NX_ISOLATE_PLUGINS: 'true' });
  onTestFinished(() => ws.nx(['daemon', '--stop']));
}
