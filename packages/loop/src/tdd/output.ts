import type { NewTest } from './new-tests.js';

// How node:test, Vitest, Jest, Mocha, pytest, unittest, Go and Cargo start the line of a test that failed.
const failure = /^\s*(?:not ok \d+(?: -)?|(?:--- )?FAIL(?:ED)?:?|ERROR:?|[✖×✕✗●]|---- )\s*(.+)$/;
// Where Node says that a script threw, or could not be loaded.
const thrown = /^(?:\s+at )?(\S+?):\d+(?::\d+)?(?: \{)?$|^Error \[ERR_MODULE_NOT_FOUND\].* imported from (\S+)$/;
const staticError = /\berror TS\d+|^\s*✖ \d+ problems?\b|\bFound \d+ errors?\b|Code style issues/m;

/** Whether a runner says that a new test failed. In a file that was there before, an old case may be the one. */
export function blames(output: string, { path, isNewFile, titles }: NewTest): boolean {
  return output.split(/\r?\n/).some((line) => {
    const [, script, importer] = thrown.exec(line) ?? [];
    if (isNewFile && (script ?? importer) === path) return true;
    const [, subject] = failure.exec(line) ?? [];
    if (subject === undefined) return false;
    const last = subject.split(/ [>›] |::/).at(-1) ?? '';
    const isTitle = (title: string): boolean =>
      title !== '' && last.startsWith(title) && /^($| \(| [\d.]+ ?m?s$| - |\[| stdout)/.test(last.slice(title.length));
    const files = subject.match(/[^\s:[\]]+\.(?:[cm]?[jt]sx?|py)\b(?![.\w])/g) ?? [];
    const isHere = files.some((file) => `/${path}`.endsWith(`/${file.replace(/^\.\//, '')}`));
    return isHere ? isNewFile || titles.some(isTitle) : files.length === 0 && titles.some(isTitle);
  });
}

/** Whether a type checker or a linter objected, so that the tests may never have started. */
export function hasStaticError(output: string): boolean {
  return staticError.test(output);
}

/** Whether the log of a run that passed shows the test. */
export function mentions(log: string, { path, titles }: NewTest): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const passed = log.split('\n').filter((line) => /^\s*([✓✔√]|ok\b|(--- )?PASS\b)|\.py[ :]|\.\.\. ok\s*$/.test(line));
  return passed.some((line) => [name, ...titles].some((word) => word !== '' && line.includes(word)));
}
