// Writes one file of JSON lines for each start of a runner: the Nx task, and then its tests.
const { appendFileSync, existsSync, readFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { takeOut } = require('./variables.cjs');

/**
 * @typedef {object} Entry
 * @property {string} file An absolute path, or empty.
 * @property {string[]} titles
 * @property {'passed' | 'flaky' | 'failed' | 'skipped'} status
 * @property {string} [message]
 * @property {string} [variant] The runner's own project, such as a browser.
 *
 * @typedef {object} Run
 * @property {(entry: Entry) => void} add
 * @property {() => void} end
 * @property {((file: string) => boolean) | undefined} isWanted Undefined where all files are.
 */

const folder = join(__dirname, '..', '..');
let running = false;

function isRunning() {
  return running;
}

/**
 * The outermost task, since a task may start an Nx of its own.
 * @param {Record<string, string | undefined>} env
 */
function taskOf({ RALPH_RESULTS_TASK, NX_TASK_TARGET_PROJECT, NX_TASK_TARGET_TARGET }) {
  return (
    RALPH_RESULTS_TASK ?? (NX_TASK_TARGET_PROJECT && JSON.stringify([NX_TASK_TARGET_PROJECT, NX_TASK_TARGET_TARGET]))
  );
}

/**
 * Undefined within another run, whose tests have started this one.
 * @returns {Run | undefined}
 */
function beginRun() {
  if (isRunning()) return undefined;
  running = true;
  takeOut(process.env);
  const file = join(folder, 'records', `${Date.now()}-${Math.random().toString(36).slice(2)}`);
  const write = (/** @type {object} */ line) => quietly(() => appendFileSync(file, `${JSON.stringify(line)}\n`));
  write({ task: taskOf(process.env) });
  const onlyFile = join(folder, 'only.json');
  const only = existsSync(onlyFile) ? new Set(JSON.parse(readFileSync(onlyFile, 'utf8'))) : undefined;
  return {
    add: (entry) => write({ ...entry, message: entry.message?.slice(0, 8000) }),
    end: () => void (running = false),
    isWanted: only && ((path) => only.has(resolve(path))),
  };
}

/**
 * A runner whose data has another shape gives no results, and goes on unharmed.
 * @template T
 * @param {() => T} work
 */
function quietly(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

module.exports = { beginRun, isRunning, quietly, taskOf };
