// Playwright adds the reporter that PW_TEST_REPORTER names to the user's own:
// https://github.com/microsoft/playwright/blob/v1.50.0/packages/playwright/src/runner/reporters.ts
const { beginRun, quietly } = require('../record.cjs');

/** @param {any} test */
function entryOf(test) {
  const titles = [test.title];
  let suite = test.parent;
  for (; suite.parent.parent.parent; suite = suite.parent) if (suite.title) titles.unshift(suite.title);
  const outcome = test.outcome();
  const hasPassed = test.results.at(-1)?.status === 'passed';
  /** @type {import('../record.cjs').Entry['status']} */
  const status =
    outcome === 'unexpected' ? 'failed' : !hasPassed ? 'skipped' : outcome === 'flaky' ? 'flaky' : 'passed';
  const error = test.results.findLast((/** @type {any} */ result) => result.error)?.error;
  return { file: suite.location.file, variant: suite.parent.title, titles, status, message: error?.message };
}

/** @param {any} error */
function fileOf({ stack, location }) {
  // The location may be in a file that the test file imports.
  return /^ +at (?:.*\()?((?:\/|\w:).*\.(?:spec|test)\.\w+):\d+/m.exec(stack)?.[1] ?? location?.file ?? '';
}

/**
 * Playwright starts no worker for a file whose tests all expect to be skipped: `skipWholeJob` in
 * https://github.com/microsoft/playwright/blob/v1.50.0/packages/playwright/src/runner/dispatcher.ts
 * @param {any} root
 * @param {(file: string) => boolean} isWanted
 */
function narrow(root, isWanted) {
  const projects = root.suites.map((/** @type {any} */ suite) => suite.project());
  const setUps = projects.flatMap((/** @type {any} */ project) => [...project.dependencies, project.teardown]);
  const others = root.allTests().filter((/** @type {any} */ test) => !isWanted(entryOf(test).file));
  const wantsNone = others.length === root.allTests().length;
  for (const test of others) if (wantsNone || !setUps.includes(entryOf(test).variant)) test.expectedStatus = 'skipped';
}

module.exports = class Reporter {
  /** @type {any} */
  #suite;
  #run = process.argv.includes('--list') ? undefined : quietly(beginRun);

  printsToStdio() {
    return false;
  }

  /**
   * @param {unknown} _config
   * @param {unknown} suite
   */
  onBegin(_config, suite) {
    this.#suite = suite;
    const isWanted = this.#run?.isWanted;
    if (isWanted) quietly(() => narrow(suite, isWanted));
  }

  /** @param {any} error */
  onError(error) {
    quietly(() => {
      const message = error.message ?? error.value;
      if (/^(Error: )?No tests found/.test(message)) return;
      this.#run?.add({ file: fileOf(error), titles: [], status: 'failed', message });
    });
  }

  onEnd() {
    quietly(() => {
      for (const entry of this.#suite.allTests().map(entryOf))
        if (entry.status !== 'skipped' || this.#run?.isWanted?.(entry.file) !== false) this.#run?.add(entry);
    });
    this.#run?.end();
  }
};
