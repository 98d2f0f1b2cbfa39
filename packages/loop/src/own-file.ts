import { join } from 'node:path';
import { changesBetween, editTree } from '#git';
import { commitOn } from './commit.js';
import { writeWhole } from './files.js';
import { pathsOf } from './guards/diff.js';
import { explainObstacle, landCommit, tipOf } from './land.js';
import type { Run } from './run.js';

type Update = (existing: Buffer | undefined, tip: string) => Buffer | Promise<Buffer>;

/** Updates a file of the loop's own in a commit, or in the checkout where git ignores it. A failure is only warned of. */
export async function commitOwnFile(run: Run, path: string, message: string, update: Update): Promise<void> {
  const problem = await tryToCommit(run, path, message, update);
  if (problem) run.emit({ type: 'warning', text: `${path} could not be committed. ${problem}` });
}

async function tryToCommit(run: Run, path: string, message: string, update: Update): Promise<string | undefined> {
  const { inputs, repository } = run;
  for (;;) {
    const tip = await tipOf(run);
    const existing = (await inputs.bytes(tip, [path])).get(path);
    const content = await update(existing, tip);
    if (existing?.equals(content)) return undefined;
    if (inputs.isIgnored(path)) return void writeWhole(join(repository.workspaceRoot, path), content);
    const committed = await commitOn(run, tip, await editTree(repository, tip, [{ path, content }]), message);
    if ('rejection' in committed) return committed.rejection.detail;
    // No gate checks this commit, so it may hold nothing else.
    const [other] = pathsOf(await changesBetween(repository, tip, committed.commit)).filter(
      (changed) => changed !== path,
    );
    if (other) return `A git hook changed ${other} too.`;
    const result = await landCommit(run, { from: tip, to: committed.commit });
    if (result.kind !== 'moved') return result.kind === 'landed' ? undefined : explainObstacle(result);
  }
}
