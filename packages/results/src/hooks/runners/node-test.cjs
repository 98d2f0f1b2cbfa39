// A further --test-reporter would replace the default one, and clash with the user's. So this listens to the runner's
// own stream of events, which every test holds: https://github.com/nodejs/node/blob/v22.x/lib/internal/test_runner/runner.js
const { resolve } = require('node:path');
const { beginRun, quietly } = require('../record.cjs');

/** @typedef {import('../record.cjs').Run} Run */

/** The file that Node started. An event names the file that called `test`, which may be another. */
const startedFiles = new WeakMap();
/** @type {Map<string, string>} */
const errorOutput = new Map();

/**
 * The test is still under construction, so its name is asked for later.
 * @param {any} test
 * @param {Run} run
 */
function watchFile(test, { isWanted }) {
  const { addToReport } = test;
  test.addToReport = function (/** @type {any} */ item) {
    quietly(() => {
      const file = resolve(test.name);
      startedFiles.set(item.data, file);
      if (item.type === 'test:stderr')
        errorOutput.set(file, ((errorOutput.get(file) ?? '') + item.data.message).slice(-4000));
    });
    return addToReport.call(this, item);
  };
  if (!isWanted) return;
  /** @type {unknown} */
  let start;
  Object.defineProperty(test, 'fn', {
    configurable: true,
    get: () => (isWanted(test.name) ? start : () => {}),
    set(value) {
      start = value;
    },
  });
}

/**
 * @param {import('node:events').EventEmitter} events
 * @param {Run} run
 */
function listen(events, run) {
  /** @type {string[]} */
  const titles = [];
  const onEnd = (/** @type {any} */ data, /** @type {boolean} */ hasPassed) => {
    const { name, nesting, skip, todo, expectFailure, details } = data;
    const file = startedFiles.get(data) ?? data.file ?? '';
    const { error } = details;
    const message = hasPassed ? undefined : String(error?.cause?.message ?? error?.message);
    const status = hasPassed ? 'passed' : 'failed';
    const isLeftOut = [skip, todo].some((reason) => reason !== undefined && reason !== false);
    if (!startedFiles.has(data) && nesting === 0 && resolve(name) === file) {
      const output = !hasPassed && error?.failureType === 'testCodeFailure' && errorOutput.get(file);
      if (run.isWanted?.(file) !== false) run.add({ file, titles: [], status, message: output || message });
    } else if (details.type !== 'suite') {
      const isSkipped = isLeftOut || (hasPassed && expectFailure);
      run.add({ file, titles: [...titles.slice(0, nesting), name], status: isSkipped ? 'skipped' : status, message });
    } else if (!hasPassed && !isLeftOut && !['subtestsFailed', 'cancelledByParent'].includes(error?.failureType)) {
      run.add({ file, titles: [], status, message: `${name}: ${message}` });
    }
  };
  events.on('test:start', ({ nesting, name }) => (titles[nesting] = name));
  events.on('test:pass', (data) => quietly(() => onEnd(data, true)));
  events.on('test:fail', (data) => quietly(() => onEnd(data, false)));
}

if (process.execArgv.includes('--test')) {
  /** @type {Run | undefined} */
  let run;
  require('node:async_hooks')
    .createHook({
      init(_id, type, _trigger, /** @type {any} */ test) {
        if (type !== 'Test') return;
        quietly(() => {
          if (!run) {
            const begun = (run = beginRun());
            if (begun) queueMicrotask(() => quietly(() => listen(test.reporter, begun)));
          }
          if (run && test.addToReport) watchFile(test, run);
        });
      },
    })
    .enable();
}
