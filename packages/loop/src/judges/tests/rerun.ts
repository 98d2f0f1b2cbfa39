import type { Comparison } from '../comparison.js';
import { roleOf } from './names.js';

/**
 * The moves that stand during a rerun. Tests go back to where the old configuration looks for them,
 * unless they went to another project, whose boundaries their imports could not cross.
 */
export async function movesInRerun({ moves, before, after }: Comparison): Promise<Map<string, string>> {
  const standing = new Map<string, string>();
  for (const [from, to] of moves) {
    const role = roleOf(from);
    const stands = !role || (role === roleOf(to) && (await before.projectOf(from)) !== (await after.projectOf(to)));
    if (stands) standing.set(from, to);
  }
  return standing;
}
