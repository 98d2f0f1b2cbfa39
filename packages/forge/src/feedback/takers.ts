import { ownerOf } from '#core';
import { commitsWithTrailer, findDefaultBranch, type Repository } from '#git';
import type { GroupSession } from '#loop';
import { hasBacklog, trailerValue } from '#project';
import { hasWorkOf } from '#state';

/** The `Ralph-Task` trailers of some commits, such as `app/US-1`. */
export async function trailersIn(repository: Repository, range: string[]): Promise<string[]> {
  return (await commitsWithTrailer(repository, 'Ralph-Task', range)).flatMap(({ values }) => values);
}

/** Whether a branch here has work of this project that the default branch lacks. It asks no remote. */
export async function hasUnmergedWork({ project, workspace }: GroupSession, repository: Repository): Promise<boolean> {
  const base = await findDefaultBranch(repository, workspace.defaultBase);
  const merged = base?.allTips.map((commit) => `^${commit}`) ?? [];
  return hasWorkOf(project, repository, ['--branches', '--remotes', ...merged]);
}

/**
 * The one project of a command that takes a piece of feedback: whichever has a commit for it, else the file's own if
 * that has work in the pull request, else the first that has. Every project works out the same.
 */
export function takerOf(
  { project, group, workspace }: Pick<GroupSession, 'project' | 'group' | 'workspace'>,
  trailers: { pushed: string[]; local: string[] },
  { id, path }: { id: string; path?: string },
): string {
  const begun = [...trailers.pushed, ...trailers.local].find((value) => value.endsWith(`/${id}`));
  if (begun) return begun.slice(0, -id.length - 1);
  const all = [project, ...(group?.others ?? [])];
  const active = all.filter((one) => trailers.pushed.some((value) => value.startsWith(trailerValue(one, ''))));
  const takers = (active.length > 0 ? active : all.filter(hasBacklog)).map(({ name }) => name).sort();
  const owner = path === undefined ? undefined : ownerOf(workspace.graph, path);
  return takers.find((name) => name === owner) ?? takers[0] ?? project.name;
}
