import { posix } from 'node:path';
import { configFiles, withImports } from '#config';
import { pathsOf } from '#git';
import { filesOfSteps, startComparison } from '#guards';
import { attemptChange, type Diff, mayChange } from '#inputs';
import type { CheckContext } from '#loop';
import { allProjects, isConfigFile } from '#project';
import { pathsNamedIn } from '#worktrees';

/**
 * The config and a tracker's command run as the user as soon as a commit has landed, and `services` even before a reviewer has
 * seen it. So a change to their files is refused, and not merely contested.
 */
export async function runAsUserGuard(context: CheckContext, diff: Diff): Promise<string[]> {
  const { repository, workspace } = context;
  const comparison = startComparison(attemptChange(repository, diff));
  const filesOf = async (given: (string | undefined)[]): Promise<string[]> => {
    const commands = [...new Set(given)].flatMap((command) => command ?? []);
    return [...commands.flatMap(pathsNamedIn), ...(await filesOfSteps(comparison, commands))];
  };
  const all = allProjects(context).map(({ settings }) => settings);
  const services = await filesOf(all.flatMap(({ sandbox, services }) => (sandbox ? [services.up, services.down] : [])));
  const trackers = await filesOf(all.map(({ tracker }) => tracker?.command?.join(' ')));
  const isOfConfig = isOneOf(configFiles(workspace.root).filter(isNoManifest));
  const isOfTracker = isOneOf([...trackers, ...withImports(workspace.root, trackers).filter(isNoManifest)]);
  const isAllowed = mayChange(context, diff.job);
  return pathsOf(diff.changes).flatMap((path) => {
    const user = isOfTracker(path) ? "a tracker's command" : isOfConfig(path) && "the loop's config";
    if (user && !isConfigFile(path))
      return `${path} is used by ${user}, which runs outside the sandbox. No attempt may change it.`;
    // A service may need the new code, as a script that seeds a database needs its schema. So its imports stay free.
    return services.includes(path) && !isAllowed(path)
      ? `${path} is used by the services, which run outside the sandbox. Only a task with "mayChange": ${JSON.stringify([path])} may change it.`
      : [];
  });
}

/** An imported package.json runs nothing, and tasks must be free to add a dependency. */
function isNoManifest(path: string): boolean {
  return posix.basename(path) !== 'package.json';
}

/** A new `gates.js` could take the place of `gates/index.ts`. */
function isOneOf(files: string[]): (path: string) => boolean {
  const stemOf = (path: string): string => path.replace(/(\/index)?\.([cm]?[jt]s|json)$/, '');
  const modules = new Set(files.filter((path) => stemOf(path) !== path).map(stemOf));
  return (path) => files.includes(path) || modules.has(stemOf(path));
}
