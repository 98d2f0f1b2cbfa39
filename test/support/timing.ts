import { statSync } from 'node:fs';
import { join } from 'node:path';
import { exits } from './fixture.js';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** For two sides that took turns. A machine's speed drifts, so each time is compared with that of its own round. */
export const medianRatio = (ours, theirs) => median(ours.map((time, round) => time / theirs[round]));

/** How long a run takes that must succeed. */
export async function seconds(run) {
  const start = performance.now();
  await exits(0, run());
  return (performance.now() - start) / 1000;
}

/** An agent's first line. It leaves a file whose time says when it ran. */
export const noteStart = ': > "$OUT/ran-$RALPH_TASK_ID"';

/** In seconds since 1970. */
export const startOf = (ws, id) => statSync(join(ws.notes, `ran-${id}`)).mtimeMs / 1000;

/** The median time from one agent's start to the next. */
export const secondsPerTask = (ws, ids) =>
  median(ids.slice(1).map((id, index) => startOf(ws, id) - startOf(ws, ids[index])));
