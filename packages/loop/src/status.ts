import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkRunnable, type TaskState } from '#backlog';
import { decodeText, RalphError } from '#config';
import { openRepository } from '#git';
import { backlogInCheckout } from './inputs.js';
import { Journal } from './journal.js';
import { statesOf } from './progress.js';
import type { Project } from './project.js';
import { type StoryState, storyStates } from './stories/state.js';

export interface Status {
  /** Undefined when the project has none. */
  backlog?: string;
  states: TaskState[];
  stories?: StoryState[];
  /** Why the backlog cannot be run. */
  problem?: string;
  warning?: string;
}

/** `ralph-status`: the tasks as the user's checkout has them. It needs no git, but learns of setbacks from it. */
export async function readStatus(workspaceRoot: string, project: Project): Promise<Status> {
  const backlog = backlogInCheckout(workspaceRoot, project);
  if (!backlog) return { states: [] };
  const repository = await openRepository(workspaceRoot).catch(() => undefined);
  const knownIssues = join(workspaceRoot, project.knownIssues);
  const listing = existsSync(knownIssues) ? decodeText(readFileSync(knownIssues)).text : '';
  const journal = repository && new Journal(repository.stateDirectory);
  const status = {
    backlog: backlog.file,
    warning: backlog.warning,
    states: statesOf(backlog, project.name, journal, listing),
    stories: storyStates({ project, journal }, backlog, listing),
  };
  try {
    checkRunnable(backlog);
    return status;
  } catch (error) {
    if (error instanceof RalphError) return { ...status, problem: error.message };
    throw error;
  }
}
