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

module.exports = class Reporter {
  /** @type {any} */
  #suite;
  #run = process.argv.includes('--list') ? undefined : quietly(beginRun);
  #wantsNone = false;

  printsToStdio() {
    return false;
  }

  /**
   * A Playwright that does not call this runs every file.
   * @param {any} params
   */
  preprocess({ suite, testRun }) {
    const isWanted = this.#run?.isWanted;
    if (!isWanted) return;
    quietly(() => {
      const files = suite.suites.flatMap((/** @type {any} */ project) => project.suites);
      // Playwright refuses that for a project which others depend on.
      for (const file of files) if (!isWanted(file.location.file)) quietly(() => testRun.exclude(file));
      this.#wantsNone = suite.allTests().length === 0;
    });
  }

  /**
   * @param {unknown} _config
   * @param {unknown} suite
   */
  onBegin(_config, suite) {
    this.#suite = suite;
  }

  /** @param {any} error */
  onError(error) {
    quietly(() => {
      const message = error.message ?? error.value;
      if (/^(Error: )?No tests found/.test(message)) return;
      if (this.#run?.isWanted?.(fileOf(error))) this.#wantsNone = false;
      this.#run?.add({ file: fileOf(error), titles: [], status: 'failed', message });
    });
  }

  onEnd() {
    quietly(() => {
      for (const test of this.#suite.allTests()) this.#run?.add(entryOf(test));
    });
    this.#run?.end();
    return this.#wantsNone ? { status: 'passed' } : undefined;
  }
};
