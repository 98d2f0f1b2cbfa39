import type { Comparison } from '../comparison.js';
import { roleOf } from './names.js';

/**
 * The moves that stand during a rerun. Tests go back to where the old configuration looks for them,
 * unless they followed code to another project, whose boundaries their imports could not cross.
 */
export async function movesInRerun(comparison: Comparison): Promise<Map<string, string>> {
  const { moves, before } = comparison;
  const standing = new Map([...moves].filter(([from]) => !roleOf(from)));
  const lostCode = new Set(await Promise.all([...standing.keys()].map((from) => before.projectOf(from))));
  for (const [from, to] of moves) {
    const followsCode = lostCode.has(await before.projectOf(from)) && (await changesProject(comparison, from, to));
    if (followsCode && roleOf(from) === roleOf(to)) standing.set(from, to);
  }
  return standing;
}

const changesProject = async ({ before, after }: Comparison, from: string, to: string): Promise<boolean> =>
  (await before.projectOf(from)) !== (await after.projectOf(to));
