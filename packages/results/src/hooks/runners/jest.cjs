// Jest's --reporters replaces the config's. So ours is added once Jest has merged the two, which its CLI and Nx's executor
// both do through `readConfigs`: https://github.com/jestjs/jest/blob/v30.0.0/packages/jest-core/src/cli/index.ts
const Module = /** @type {any} */ (require('node:module'));
const { beginRun, quietly } = require('../record.cjs');

/** @type {import('../record.cjs').Run | undefined} */
let run;
const patched = new Set();

/** @param {any} result What Jest says of one file. */
function addFile({ testFilePath: file, displayName, testExecError, failureMessage, testResults }) {
  const variant = displayName?.name;
  if (testExecError) {
    const message = testExecError.message || failureMessage;
    run?.add({ file, variant, titles: [], status: 'failed', message });
  }
  for (const { ancestorTitles, title, status, failing, invocations, failureMessages } of testResults) {
    const hasPassed = status === 'passed' && !failing;
    run?.add({
      file,
      variant,
      titles: [...ancestorTitles, title],
      status: status === 'failed' ? 'failed' : !hasPassed ? 'skipped' : invocations > 1 ? 'flaky' : 'passed',
      message: failureMessages.join('\n'),
    });
  }
}

class Reporter {
  /**
   * @param {unknown} _test
   * @param {unknown} result
   */
  onTestResult(_test, result) {
    quietly(() => addFile(result));
  }

  onRunComplete() {
    run?.end();
  }
}

/**
 * Where the user names no reporter, Jest 30 chooses one by its environment, and would not if ours were named. Each choice
 * comes with the summary: `_setupReporters` in https://github.com/jestjs/jest/blob/v30.0.0/packages/jest-core/src/TestScheduler.ts
 * @param {any} reporters
 */
function joinSummary({ SummaryReporter: { prototype } }) {
  if (patched.has(prototype)) return;
  patched.add(prototype);
  for (const [method, own] of Object.entries({
    onTestResult: Reporter.prototype.onTestResult,
    onRunComplete: Reporter.prototype.onRunComplete,
  })) {
    const original = prototype[method];
    prototype[method] = function (
      /** @type {unknown} */ first,
      /** @type {unknown} */ second,
      /** @type {unknown[]} */ ...rest
    ) {
      own(first, second);
      return original.call(this, first, second, ...rest);
    };
  }
}

/**
 * @param {any} core
 * @param {(file: string) => boolean} isWanted
 */
function narrow({ SearchSource: { prototype } }, isWanted) {
  const { getTestPaths } = prototype;
  prototype.getTestPaths = async function (/** @type {unknown[]} */ ...args) {
    const found = await getTestPaths.apply(this, args);
    return (
      quietly(() => ({ ...found, tests: found.tests.filter((/** @type {any} */ test) => isWanted(test.path)) })) ??
      found
    );
  };
}

/**
 * @param {any} configs
 * @param {string} coreFolder
 */
function withReporter(configs, coreFolder) {
  const { globalConfig } = configs;
  if (globalConfig.listTests || !/^(29|30)\./.test(require(`${coreFolder}/package.json`).version)) return configs;
  const begun = beginRun();
  if (!begun) return configs;
  run = begun;
  if (run.isWanted) narrow(require(`${coreFolder}/build/index.js`), run.isWanted);
  if (!globalConfig.reporters) joinSummary(Module.createRequire(`${coreFolder}/package.json`)('@jest/reporters'));
  const changed = {
    ...globalConfig,
    reporters: globalConfig.reporters && [...globalConfig.reporters, [__filename, {}]],
    ...(run.isWanted && { passWithNoTests: true }),
  };
  return { ...configs, globalConfig: Object.freeze(changed) };
}

// Not `Module._load`, which would show in the stack of every error that a module throws while it loads.
const resolveFilename = Module._resolveFilename;
Module._resolveFilename = function (/** @type {any[]} */ ...args) {
  const file = resolveFilename.apply(this, args);
  const [, coreFolder] = (args[0] === 'jest-config' && /^(.*@jest[\\/]core)[\\/]build/.exec(args[1]?.filename)) || [];
  if (!coreFolder || patched.has(file)) return file;
  patched.add(file);
  quietly(() => {
    const config = require(file);
    const { readConfigs } = config;
    config.readConfigs = async (/** @type {unknown[]} */ ...given) => {
      const configs = await readConfigs(...given);
      return quietly(() => withReporter(configs, coreFolder)) ?? configs;
    };
  });
  return file;
};

module.exports = Reporter;
