import type { PageTask } from './data.js';

// Only a guess, which spares the reader a click. The whole output is with the task.
const telling = /^(not ok |FAIL|[✖✕×●] )|\b\w*Error\b.*:|\berror\b.*\w/;
const silent = /^at |^(\w+: \|-?|✖ failing tests:)$|^name: /;

/** The first lines of the last failed gate's output that look like its cause. */
export function tellingLines({ attempts }: Pick<PageTask, 'attempts'>): string[] {
  const { output = '' } = attempts.at(-1)?.gates.find(({ status, required }) => status === 'failed' && required) ?? {};
  const lines = output.split('\n').map((line) => line.trim().slice(0, 200).toWellFormed());
  return [...new Set(lines.filter((line) => telling.test(line) && !silent.test(line)))].slice(0, 2);
}
