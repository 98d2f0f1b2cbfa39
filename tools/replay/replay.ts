// Runs the guards over a repository's commits, or over patches to it, and prints what they contest. None of its code is run.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compareProtectedFiles } from '../../packages/guards/src/compare.js';
// jiti hands a half-loaded module to the second of two `import()`s that overlap.
import '../../packages/guards/src/syntax/index.js';
import { changesBetween, gitIn, snapshotsOf } from './history.js';
import { commitsOf, patchesIn } from './samples.js';

const [repository, what] = process.argv.slice(2);
if (!repository || !what) {
  console.error('Usage: npm run replay -- <repository> <number of commits | folder of patches>');
  process.exit(2);
}

const gates = { targets: ['build', 'lint', 'test', 'typecheck'], commands: [], configFiles: [] };
const scratch = mkdtempSync(join(tmpdir(), 'replay-'));
const counts = { replayed: 0, contested: 0, rerun: 0, unplaced: 0 };
try {
  const git = gitIn(repository, scratch);
  const snapshotOf = snapshotsOf(git);
  for (const { name, trees } of /^\d+$/.test(what) ? commitsOf(git, Number(what)) : patchesIn(git, what)) {
    counts[trees ? 'replayed' : 'unplaced']++;
    if (!trees) continue;
    const [before, after] = [snapshotOf(trees[0]), snapshotOf(trees[1])];
    const { weakenings, originals } = await compareProtectedFiles({
      changes: changesBetween(git, ...trees),
      before,
      after,
      gates,
    });
    if (weakenings.length > 0) counts.contested++;
    else if (originals.length > 0) counts.rerun++;
    for (const { path, reason } of weakenings) console.log(`${name} ${path} ${reason}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
console.log(
  `${counts.contested} of ${counts.replayed} contested. ${counts.rerun} more would have their gates run with the old files.`,
);
if (counts.unplaced > 0) console.log(`${counts.unplaced} patches fit no commit.`);
