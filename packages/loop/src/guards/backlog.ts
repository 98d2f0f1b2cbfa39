import { type Backlog, fetchBacklog, isBacklog, rootsOfBacklog } from '#backlog';
import { RalphError } from '#config';
import { readFiles } from '#git';
import { type Diff, pathsOf } from './diff.js';

/** An attempt may change its own task's status and notes, and nothing else in any file of the backlog. */
export async function backlogGuard(diff: Diff): Promise<string[]> {
  const edited = await editedBacklog(diff);
  if (typeof edited === 'string') return [edited];
  const original = await diff.run.inputs.backlog(diff.work.base);
  const changes = edited ? original.changesBeyond(diff.job, edited) : [];
  const how = /\.json$/i.test(original.file) ? '' : ' Notes go on lines of the task that start with "- Notes:".';
  return [
    ...changes.map((change) => `${original.file} ${change}. Only this task's own status and notes may change.${how}`),
    ...(await secondBacklogs(diff, original)),
  ];
}

/** Undefined when the attempt left the backlog alone, and a sentence when it left none that can be read. */
export async function editedBacklog(diff: Diff): Promise<Backlog | string | undefined> {
  const { repository, inputs, project } = diff.run;
  const changed = await changedBacklogFiles(diff);
  if (changed.length === 0) return undefined;
  const fetch = async (paths: string[]): Promise<Map<string, Buffer>> => {
    const isChanged = (path: string): boolean => changed.includes(path);
    const rest = await inputs.bytes(
      diff.work.commit,
      paths.filter((path) => !isChanged(path)),
    );
    return new Map([...rest, ...(await readFiles(repository, diff.work.commit, paths.filter(isChanged)))]);
  };
  try {
    return (await fetchBacklog(project.backlog, fetch)) ?? `${project.backlog}, the backlog, was deleted or moved.`;
  } catch (error) {
    if (!(error instanceof RalphError)) throw error;
    return `${project.backlog}, the backlog, can no longer be read: ${error.message}`;
  }
}

export async function changedBacklogFiles({ run, work, changes }: Diff): Promise<string[]> {
  const files = new Set((await run.inputs.backlog(work.base)).files);
  return pathsOf(changes).filter((path) => files.has(path));
}

/** With an agent's own to-do list beside the backlog, no later run could tell which is meant. */
async function secondBacklogs({ run, work, changes }: Diff, { file, files }: Backlog): Promise<string[]> {
  const { project, repository } = run;
  if (project.settings.backlog) return [];
  const paths = pathsOf(changes).filter((path) => !files.includes(path) && rootsOfBacklog(path).includes(project.root));
  const contents = await readFiles(repository, work.commit, paths);
  return [...contents]
    .filter(([path, bytes]) => isBacklog(path, bytes))
    .map(([path]) => `${path} would be a second backlog beside ${file}. Leave it out, or give it another name.`);
}
