import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkRunnable, type TaskState } from '#backlog';
import { decodeText, RalphError } from '#config';
import { openRepository } from '#git';
import { checkForeignNeeds } from './company/check.js';
import { Elsewhere, type Scope } from './company/elsewhere.js';
import { backlogInCheckout } from './inputs.js';
import { Journal } from './journal.js';
import { statesOf } from './progress.js';
import { stateOf } from './queue/claims.js';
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
export async function readStatus(scope: Scope): Promise<Status> {
  const {
    project,
    workspace: { root: workspaceRoot },
  } = scope;
  const backlog = backlogInCheckout(workspaceRoot, project);
  if (!backlog) return { states: [] };
  const repository = await openRepository(workspaceRoot).catch(() => undefined);
  const knownIssues = join(workspaceRoot, project.knownIssues);
  const listing = existsSync(knownIssues) ? decodeText(readFileSync(knownIssues)).text : '';
  const journal = repository && new Journal(stateOf(repository, project.name));
  const status = {
    backlog: backlog.file,
    warning: backlog.warning,
    states: statesOf(backlog, project.name, {
      journal,
      knownIssues: listing,
      elsewhere: await new Elsewhere(scope).unfinished(backlog),
    }),
    stories: storyStates({ project, journal }, backlog, listing),
  };
  try {
    checkRunnable(backlog);
    checkForeignNeeds(scope, backlog);
    return status;
  } catch (error) {
    if (error instanceof RalphError) return { ...status, problem: error.message };
    throw error;
  }
}
