// Vitest takes reporters from its config or from flags, and flags replace the config. So ours is added to the running
// instance. Its logger listens for unhandled rejections before the config is read, which shows where Vitest lies:
// https://github.com/vitest-dev/vitest/blob/v4.0.0/packages/vitest/src/node/logger.ts
const { beginRun, quietly } = require('../record.cjs');

/** @typedef {import('../record.cjs').Run} Run */

/** @param {any[]} errors */
function messageOf(errors) {
  return errors.map((error) => error?.message ?? String(error)).join('\n');
}

/**
 * @param {Run} run
 * @param {any} task A file, a suite or a test.
 * @param {string[]} titles
 */
function addTask(run, task, titles, { filepath: file, projectName: variant } = task) {
  const { state, errors = [], retryCount } = task.result ?? {};
  if (task.type !== 'suite') {
    const hasPassed = state === 'pass' && !task.fails;
    const status = state === 'fail' ? 'failed' : !hasPassed ? 'skipped' : retryCount ? 'flaky' : 'passed';
    return run.add({ file, variant, titles, status, message: messageOf(errors) });
  }
  if (state === 'fail' && errors.length > 0)
    run.add({ file, variant, titles: [], status: 'failed', message: [...titles, messageOf(errors)].join(': ') });
  for (const child of task.tasks)
    addTask(run, child, [...titles, child.name], { filepath: file, projectName: variant });
}

/**
 * @param {any} vitest
 * @param {(file: string) => boolean} isWanted
 */
function narrow(vitest, isWanted) {
  const owner = vitest.specifications ?? vitest;
  const { filterTestsBySource } = owner;
  if (!filterTestsBySource) return;
  owner.filterTestsBySource = async function (/** @type {unknown[]} */ ...args) {
    const all = await filterTestsBySource.apply(this, args);
    const wanted = quietly(() => all.filter((/** @type {any} */ one) => isWanted(one.moduleId ?? one[1]))) ?? all;
    return wanted.length > 0 ? wanted : process.exit(0);
  };
}

/** @param {any} vitest */
function watch(vitest) {
  if (!Array.isArray(vitest.reporters) || !vitest.state.getFiles) return;
  const run = beginRun();
  if (!run) return;
  let hasEnded = false;
  const onEnd = () => {
    if (hasEnded) return;
    hasEnded = true;
    quietly(() => {
      for (const file of vitest.state.getFiles()) addTask(run, file, []);
      for (const error of vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : vitest.state.getUnhandledErrors())
        run.add({ file: error?.VITEST_TEST_PATH ?? '', titles: [], status: 'failed', message: messageOf([error]) });
    });
    run.end();
  };
  // Vitest 2 calls the first, Vitest 4 the second, and Vitest 3 both.
  vitest.reporters.push({ onFinished: onEnd, onTestRunEnd: onEnd });
  if (run.isWanted) narrow(vitest, run.isWanted);
}

/** @param {any} owner The class's prototype, or an instance. */
function watchFromStart(owner) {
  const { start } = owner;
  if (typeof start !== 'function') return;
  owner.start = function (/** @type {unknown[]} */ ...args) {
    quietly(() => watch(this));
    return start.apply(this, args);
  };
}

/**
 * Vitest 2 exports no class of its own. But its first project assigns the instance to `this.ctx`, which a setter sees once:
 * https://github.com/vitest-dev/vitest/blob/v2.1.9/packages/vitest/src/node/workspace.ts
 */
function awaitVitest2() {
  const prototype = /** @type {{ ctx?: unknown }} */ (Object.prototype);
  Object.defineProperty(prototype, 'ctx', {
    configurable: true,
    set(value) {
      Object.defineProperty(this, 'ctx', { value, configurable: true, enumerable: true, writable: true });
      if (value?.constructor?.name !== 'Vitest') return;
      delete prototype.ctx;
      watchFromStart(value);
    },
  });
}

/** @param {any[]} exported */
function hookInto(exported) {
  const named = (/** @type {string} */ name) => exported.find((one) => one?.name === name);
  if (named('Vitest')) watchFromStart(named('Vitest').prototype);
  else if (named('BasicReporter')) awaitVitest2();
}

function callingFiles() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = 20;
    Error.prepareStackTrace = (_error, calls) => calls.map((call) => call.getFileName() ?? '');
    return /** @type {string[]} */ (/** @type {unknown} */ (new Error().stack));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

process.on('newListener', function onListener(/** @type {unknown} */ event) {
  if (event !== 'unhandledRejection') return;
  const chunks = quietly(callingFiles)?.filter((file) => /^file:.*\/vitest\/dist\/chunks\//.test(file)) ?? [];
  if (chunks.length === 0) return;
  process.off('newListener', onListener);
  Promise.all(chunks.map((url) => import(url)))
    .then((modules) => hookInto(modules.flatMap(Object.values)))
    .catch(() => {});
});
