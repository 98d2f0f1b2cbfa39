import { getProjects, type Tree } from '@nx/devkit';
import { backlogFileNames, readBacklog } from '#backlog';
import { didYouMean, RalphError } from '#config';

export interface RootBacklog {
  file: string;
  project: string;
}

/** A backlog at the workspace root, with the project that it most likely belongs to. A root project needs no entry. */
export function findRootBacklog(tree: Tree, asked: string | undefined): RootBacklog | undefined {
  const projects = [...getProjects(tree)].sort(([a], [b]) => a.localeCompare(b));
  const names = projects.map(([name]) => name);
  if (asked !== undefined && !names.includes(asked)) {
    throw new RalphError(
      `--project names "${asked}", which is no project of this workspace.${didYouMean(asked, names)}`,
    );
  }
  const file = backlogFileNames.find((name) => tree.exists(name));
  if (!file) return undefined;
  const plain = (name = ''): string =>
    name
      .replace(/^@.*\//, '')
      .replace(/[\W_]/g, '')
      .toLowerCase();
  const named = plain(projectNamedIn(tree, file));
  const free = projects.filter(
    ([name, { root }]) => root === '.' || (!tree.exists(`${root}/${file}`) && !name.endsWith('e2e')),
  );
  const [project, { root = '' } = {}] =
    projects.find(([name]) => (asked === undefined ? plain(name) === named : name === asked)) ??
    free.find(([, { root }]) => root === '.') ??
    free.find(([, { projectType, root }]) => projectType === 'application' || root.startsWith('apps/')) ??
    free[0] ??
    [];
  return project === undefined || root === '.' ? undefined : { file, project };
}

/** What is wrong with a backlog is for the targets to say. */
function projectNamedIn(tree: Tree, file: string): string | undefined {
  try {
    return readBacklog(file, tree.read(file) ?? Buffer.alloc(0)).project;
  } catch {
    return undefined;
  }
}
