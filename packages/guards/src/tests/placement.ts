import type { Comparison } from '../comparison.js';
import { relativeTo } from '../paths.js';
import { isNamedAsTest, isTestFile } from './names.js';
import { movesInRerun } from './rerun.js';

// Go also passes over whatever starts with an underscore, and pytest over `build`.
const shelved =
  /(^|\/)((\.[^./][^/]*|node_modules|dist|_*(archived?|disabled|skip(ped)?|ignored?|backup|old))\/|(_|vendor\/).*\.go$|(build|venv)\/.*\.py$)/;

/** Whether a test that moved is still run. Where the gates name its tests, their results will tell. */
export async function placeOfMoved(
  comparison: Comparison,
  from: string,
  to: string,
): Promise<'seen' | 'unsure' | 'out-of-sight'> {
  if (!isTestFile(to) || (shelved.test(to) && !shelved.test(from))) return 'out-of-sight';
  if ((await comparison.gates.reportsTestsIn?.(from, [from])) !== false) return 'seen';
  if (isNamedAsTest(from) && !isNamedAsTest(to) && !to.includes('__tests__/')) return 'out-of-sight';
  if ((await movesInRerun(comparison)).has(from)) return 'seen';
  // A runner is usually pointed at one folder of its project.
  const [home, newHome] = [await comparison.before.projectOf(from), await comparison.after.projectOf(to)];
  const [top = ''] = /^[^/]+\//.exec(relativeTo(home, from)) ?? [];
  return home === newHome && !relativeTo(home, to).startsWith(top) ? 'out-of-sight' : 'unsure';
}
