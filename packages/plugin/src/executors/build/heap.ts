import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with much memory, V8 lets its heap grow to four times what is alive before it collects. A build lasts all
 * night beside agents and gates, and the larger it is, the longer each of their processes takes to start.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
