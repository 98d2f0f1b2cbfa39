import { createInterface } from 'node:readline';
import type { Identity } from './process-table.js';
import { endLeftovers } from './sweep.js';

// Stdin closes when the controller dies, however it dies.
let living: Identity[] = [];
for await (const line of createInterface({ input: process.stdin })) {
  if (line.endsWith(']')) living = JSON.parse(line) as Identity[];
}
await endLeftovers(process.argv[2] ?? '', living);
