import type { Flag } from '#core';
import { pathOf, type Change } from '#git';
import { changesOnlyComments, type Comparison, findEscapes, flagAlteredHelpers, startComparison } from '#guards';
import { attemptChange, type Diff, namesFile, workPaths } from '#inputs';
import type { Check, CheckContext, Evidence } from '#loop';

const notes = /\.(mdx?|rst|adoc)$|(^|\/)(notes|todo|plan|summary)\.txt$/i;

/** What deserves a look from the reviewer and the user, and is too often honest to refuse. */
export const flags = { phase: 'diff', run: findFlags } satisfies Check;

async function findFlags(diff: Diff, { repository, project }: CheckContext): Promise<Evidence> {
  const paths = new Set(workPaths(project, diff));
  const changes = diff.changes.filter((change) => paths.has(pathOf(change)));
  const comparison = startComparison(attemptChange(repository, { ...diff, changes }));
  const idle = await withoutEffect(comparison, { ...diff, changes });
  return {
    status: 'passed',
    flags: [...idle, ...(await findEscapes(comparison)), ...(await flagAlteredHelpers(comparison))],
  };
}

/** A flag for each file if no change of the diff can alter what the code does, else none. */
async function withoutEffect(comparison: Comparison, { job, changes }: Diff): Promise<Flag[]> {
  const found: Flag[] = [];
  for (const change of changes) {
    const path = pathOf(change);
    const what = notes.test(path) ? !namesFile(job, path) && 'only notes' : await idlePartOf(comparison, change);
    if (!what) return [];
    found.push({ path, reason: `changes ${what}, in a diff that changes no code` });
  }
  return found;
}

async function idlePartOf(comparison: Comparison, { before, after }: Change): Promise<string | undefined> {
  if (!after || (before && before.path !== after.path)) return undefined;
  if (before?.oid === after.oid) return 'only its file mode';
  const [old, now] = [before ? await comparison.before.read(before.path) : '', await comparison.after.read(after.path)];
  const isIdle = old !== undefined && now && (await changesOnlyComments(after.path, old, now));
  return isIdle ? 'only comments or layout' : undefined;
}
