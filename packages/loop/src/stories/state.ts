import type { Backlog, Story, Task } from '#backlog';
import type { JournalEntry } from '../journal.generated.js';
import type { Journal } from '../journal.js';
import { readKnownIssues } from '../known-issues.js';
import { fingerprint } from '../progress.js';
import type { Project } from '../project.js';
import { type BuildOptions, type Job, ownJob, type Run } from '../run.js';

/** A story whose tasks are all done, and that has not passed its QA. */
export interface StoryState {
  story: Story;
  tasks: Task[];
  state: 'open' | 'failed';
}

/** The journal knows what this clone owes. known-issues.md knows what failed, until someone deletes that entry. */
export function storyStates(
  { project, journal }: { project: Project; journal?: Journal },
  backlog: Backlog,
  knownIssues = '',
): StoryState[] {
  if (!project.settings.review.stories) return [];
  const stories = new Map<string, Omit<StoryState, 'state'>>();
  for (const task of backlog.tasks) {
    const { story } = task;
    if (story && !stories.get(story.id)?.tasks.push(task)) stories.set(story.id, { story, tasks: [task] });
  }
  const listed = readKnownIssues(knownIssues);
  return [...stories.values()].flatMap(({ story, tasks }): StoryState[] => {
    if (tasks.some(({ status }) => status === 'open')) return [];
    const job = storyJob(story);
    const stage = journal?.storyCheck(project.name, story.id)?.stage;
    const issue = listed.get(job.id);
    const hasFailed = stage ? stage === 'failed' : issue?.fingerprint === fingerprint(job);
    return stage || issue || story.awaitsQa ? [{ story, tasks, state: hasFailed ? 'failed' : 'open' }] : [];
  });
}

export async function currentStories(run: Run, tip: string): Promise<StoryState[]> {
  const { inputs, project } = run;
  const knownIssues = (await inputs.texts(tip, [project.knownIssues])).get(project.knownIssues);
  return storyStates(run, await inputs.backlog(tip), knownIssues);
}

export function isDue({ state, tasks }: StoryState, { task, retryFailed }: BuildOptions): boolean {
  return (state === 'open' || retryFailed === true) && (task === undefined || tasks.some(({ id }) => id === task));
}

/** The story's own text, under an id that is no task's. */
export function storyJob({ id, title, description, criteria }: Story): Job {
  return ownJob({ id: `story:${id}`, title, description, criteria });
}

/** It is journalled before the task lands, so that no crash can come between the two. */
export function owedCheck({ project }: Run, { story }: Job): JournalEntry['story'] {
  return story && project.settings.review.stories
    ? { project: project.name, id: story.id, check: { stage: 'owed' } }
    : undefined;
}
