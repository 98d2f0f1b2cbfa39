import { getProjects, type ProjectConfiguration, type Tree } from '@nx/devkit';
import { findBacklogs, isBacklog, readBacklog } from '#backlog';
import { didYouMean, RalphError } from '#config';
import { foldersOf } from '../folders.js';

export interface RootBacklog {
  file: string;
  project: string;
  /** Other files at the root that could be meant. */
  others: string[];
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
  // A scaffold may be attached, but a document that only has a backlog's name would break the project's targets.
  const [file, ...others] = backlogsIn(tree, '.').filter(
    (path) => path.endsWith('prd.json') || isBacklog(path, tree.read(path) ?? undefined),
  );
  if (!file) return undefined;
  const plain = (name = ''): string =>
    name
      .replace(/^@.*\//, '')
      .replace(/[^\p{L}\p{N}]/gu, '')
      .toLowerCase();
  const named = plain(projectNamedIn(tree, file));
  // Attaching it to a project that has a backlog would hide that one.
  const free = projects.filter(([, { root }]) => root === '.' || backlogsIn(tree, root).length === 0);
  const [project, { root = '' } = {}] =
    projects.find(([name]) => name === asked) ??
    free.find(([name]) => plain(name) === named) ??
    likeliestProject(free) ??
    [];
  return project === undefined || root === '.' ? undefined : { file, project, others };
}

export function backlogsIn(tree: Tree, root: string): string[] {
  return findBacklogs(root, foldersOf(tree));
}

type Entry = [name: string, project: ProjectConfiguration];

/** A project for the commands that init suggests. A monorepo's root only holds scripts, and its examples lie deeper than its packages. */
export function exampleProject(projects: Entry[]): Entry | undefined {
  const depth = ([, { root }]: Entry): number => root.split('/').length;
  const real = projects.filter(([, { root, projectType }]) => root !== '.' || projectType === 'application');
  return likeliestProject(real.sort((a, b) => depth(a) - depth(b))) ?? likeliestProject(projects);
}

/** Where a first backlog belongs: the root project, else an application, else any that is no e2e suite. */
function likeliestProject(projects: Entry[]): Entry | undefined {
  const candidates = projects.filter(([name, { root }]) => root === '.' || !name.endsWith('e2e'));
  return (
    candidates.find(([, { root }]) => root === '.') ??
    candidates.find(([, { projectType, root }]) => projectType === 'application' || root.startsWith('apps/')) ??
    candidates[0]
  );
}

/** What is wrong with a backlog is for the targets to say. */
function projectNamedIn(tree: Tree, file: string): string | undefined {
  try {
    return readBacklog(file, tree.read(file) ?? Buffer.alloc(0)).project;
  } catch {
    return undefined;
  }
}
