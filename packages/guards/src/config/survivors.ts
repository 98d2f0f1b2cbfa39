import type { Comparison } from '../comparison.js';
import { isCode, isInside } from '../paths.js';
import { isFixture, isTestFile } from '../tests/names.js';
import type { SettingsChange, Survivor } from './settings-change.js';
import type { Tool } from './tools.js';

// Leaving these out of a check is housekeeping.
const notWritten =
  /(^|\/)(dist|build|out|coverage|vendor|fixtures|generated|__generated__|\.[^/]+)\/|\.(d|gen|generated|min)\.\w+$/;
const configuration = /(^|\/)(\.[^/]+|[^/]+\.(config|conf|preset|workspace)(\.[\w-]+)?\.\w+)$/;

export const isWritten = (path: string): boolean => !notWritten.test(path) && !configuration.test(path);

/** The files that a tool had to answer for before the attempt, and that are still within its reach. */
export async function survivorsFor(
  comparison: Comparison,
  tool: Pick<Tool, 'checks' | 'language' | 'reports'>,
  folder: string,
  newFolder = folder,
): Promise<Omit<SettingsChange, 'before' | 'after'>> {
  const measured: Survivor[] = (await comparison.survivorsIn(folder))
    .filter((path) => isCode(path) && tool.language.test(path) && !isFixture(path))
    .map((path) => ({ before: path, after: comparison.moves.get(path) ?? path }))
    .filter(
      ({ after }) =>
        isInside(newFolder, after) && !configuration.test(after) && (isTestFile(after) || !notWritten.test(after)),
    );
  const tests = measured.filter(({ after }) => isTestFile(after));
  return {
    folder,
    newFolder,
    measured,
    checks: tool.checks,
    areTestsReported: async () =>
      tool.reports === true &&
      (await comparison.gates.reportsTestsIn?.(
        folder,
        tests.map(({ before }) => before),
      )) !== false,
    checked: tool.checks === 'tests' ? tests : measured,
  };
}
