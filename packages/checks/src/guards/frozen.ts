import { posix } from 'node:path';
import { pathsOf } from '#git';
import { contextFilesAt, type Diff, mayChange } from '#inputs';
import type { CheckContext } from '#loop';
import { allProjects, isBacklogFile, isConfigFile, isPromptTemplate, isSpec, type Project } from '#project';

/** Specs, config and prompts, and the backlogs and known issues of every project. */
export async function frozenGuard(context: CheckContext, diff: Diff): Promise<string[]> {
  const { job, changes } = diff;
  const projects = allProjects(context);
  const altered = new Set(await alteredModelFiles(context, diff));
  const isAllowed = mayChange(context, job);
  const added = new Set(changes.filter(({ before }) => !before).map(({ after }) => after?.path));
  return [...new Set([...pathsOf(changes), ...altered])].flatMap((path) => {
    const what = altered.has(path) ? 'a spec' : frozenAs(context.project, projects, path);
    // A task may be to write a spec, or a new project with one. That changes no spec that judges anything.
    const isNewSpec = what === 'a spec' && added.has(path) && isAllowed(path);
    return what && !isNewSpec ? [`${path} is ${what}, which no attempt may add, change, move or delete.`] : [];
  });
}

/** Goes by what the validator reads, which a link can change without a change to any file. */
async function alteredModelFiles(context: CheckContext, { work, changes }: Diff): Promise<string[]> {
  const sides = changes.flatMap(({ before }) => before ?? []);
  if (!sides.some(({ path, mode }) => mode === '120000' || /\.(json|ya?ml)$/i.test(path))) return [];
  const before = await contextFilesAt(context.inputs, allProjects(context), work.base);
  const after = await context.inputs.bytes(work.commit, [...before.keys()]);
  return [...before].flatMap(([path, bytes]) => (after.get(path)?.equals(bytes) ? [] : path));
}

function frozenAs(own: Project, projects: Project[], path: string): string | undefined {
  if (isConfigFile(path)) return "the loop's config";
  if (isBacklogFile(own, path) || !/\.(md|markdown|jsonl?|ya?ml)$/i.test(posix.basename(path))) return undefined;
  const owner = projects.find((project) => isBacklogFile(project, path) || project.backlogCandidates.includes(path));
  if (owner) return `the backlog of ${owner.name}`;
  for (const project of projects) {
    if (isSpec(project, path) || project.contextFiles.includes(path)) return 'a spec';
    if (isPromptTemplate(project, path)) return 'a prompt template';
    if (path === project.knownIssues) return "the loop's record of known issues";
    if (path === project.followUps) return "the loop's record of follow-ups";
  }
  return undefined;
}
