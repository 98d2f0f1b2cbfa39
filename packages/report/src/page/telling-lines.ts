import type { PageTask } from './data.js';

// Where no runner has named the failing tests: only a guess, which spares the reader a click. The whole output is with the task.
const telling = /^(not ok |FAIL|[✖✕×●] )|\b\w*Error\b.*:|\berror\b.*\w/;
const silent = /^(at|ok|PASS|[✓✔√#▶]) |\b(PASSED|ok)\b[\s\d%[\]]*$|^(\w+: \|-?|✖ failing tests:)$|^name: /;

/** The first failing tests of the last failed gate, or else the lines of its output that look like its cause. */
export function tellingLines({ attempts }: Pick<PageTask, 'attempts'>): string[] {
  const { output = '', tests } = attempts.at(-1)?.gates.find(({ status }) => status === 'failed') ?? {};
  const failing = (tests?.failures ?? []).filter(({ status }) => status === 'failed').slice(0, 2);
  const named = failing.map(({ name, message }) => (message ? `${name}: ${message.split('\n')[0]}` : name));
  if (named.length > 0) return named.map((line) => line.slice(0, 200).toWellFormed());
  const lines = output.split('\n').map((line) => line.trim().slice(0, 200).toWellFormed());
  return [...new Set(lines.filter((line) => telling.test(line) && !silent.test(line)))].slice(0, 2);
}
