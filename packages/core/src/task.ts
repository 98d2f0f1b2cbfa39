import type { Grade } from './records/grade.js';

export interface Task {
  id: string;
  title: string;
  description: string;
  criteria: string[];
  /** Lower goes first. Infinity when the task has none. */
  priority: number;
  status: 'open' | 'done' | 'skipped';
  /** For an open task that the file itself calls failed or blocked. */
  setback?: Setback;
  /** What the file says around the task, such as its headings or its story. */
  context?: string;
  /** The larger piece of work that it shares with other tasks. */
  story?: Story;
  notes: string;
  dependsOn: string[];
  mayChange: string[];
  bootstrap: boolean;
  /** Whether it must bring a test that fails without it. Undefined leaves that to the config. */
  tdd?: boolean;
  /** A model without fields needs all that the spec gives it. */
  fieldRequirements: { model: string; fields: string[] }[];
  matchSpec: boolean;
  verification?: { command: string; expectedFields: string[] };
  /** For a task that no file holds. */
  ticket?: TicketFacts;
}

export interface TicketFacts {
  /** The name of its `Tracker`. */
  tracker: string;
  url?: string;
  /** When it was last reopened, in milliseconds since the epoch. A commit from before then does not finish it. */
  openSince?: number;
  /** The last report that it has got since then. */
  told?: Pick<TicketReport, 'state' | 'commit' | 'fingerprint'>;
  /** What this clone has landed for it since then. */
  landed?: { commit: string; grade?: Grade };
}

/** `done` has landed on the run's branch, and `merged` is in the default branch. */
export interface TicketReport {
  id: string;
  state: 'done' | 'merged' | Setback['state'];
  commit?: string;
  /** Of the task's text. A setback holds until that changes. */
  fingerprint: string;
  /** Plain text, with secrets masked. It may be an agent's, so it must stay text wherever it is shown. */
  summary: string;
}

export interface Story {
  /** Unique among the backlog's stories. A task may have the same. */
  id: string;
  title: string;
  description: string;
  criteria: string[];
  /** The file itself says that it awaits QA, and none of its tasks is open. */
  awaitsQa?: boolean;
}

/** Why an open task is put aside. */
export interface Setback {
  state: 'failed' | 'blocked';
  reason: string;
  /** The edit that it may need of a person, since no attempt can make it. */
  remedy?: string;
}

export interface TaskState {
  task: Task;
  state: Task['status'] | Setback['state'];
  reason?: string;
  remedy?: Setback['remedy'];
  /** The task of another project that it is blocked by. */
  needs?: string;
  /** Whether it is blocked by another task, and by nothing of its own. */
  isHeldUp?: boolean;
}

/** What an agent is asked to do: a task of the backlog, the repair of a failed final proof, what a story's QA found, or a merge. */
export interface Job extends Task {
  /** For a repair: the commit after which the backlog's tasks landed. */
  repairsSince?: string;
  /** The id of the story that its QA sent back. */
  mendsStory?: string;
  merges?: Merge;
}

/** The default branch merged into the run's, as far as that goes without an agent. */
export interface Merge {
  /** The default branch, such as `origin/main`. */
  name: string;
  /** The tips of the run's branch and of the default branch, and the commit where they parted. */
  ours: string;
  theirs: string;
  fork: string;
  /** The merge with the default branch's side of each conflict. It stands in for the tip: only what differs from it is an agent's doing. */
  base: string;
  /** The same with git's markers, which a coder starts from. */
  marked: string;
  conflicts: string[];
}

/** A job that the loop makes up. */
export function ownJob(job: Pick<Job, 'id' | 'title'> & Partial<Job>): Job {
  const lists = { criteria: [], dependsOn: [], mayChange: [], fieldRequirements: [] };
  return {
    ...lists,
    description: '',
    notes: '',
    priority: 0,
    status: 'open',
    bootstrap: false,
    matchSpec: false,
    ...job,
  };
}

/** The ids of the jobs that repair a failed final proof, and that merge the default branch. */
export const repairId = 'repair';
export const updateId = 'update';

export function isInBacklog({ repairsSince, mendsStory, merges }: Job): boolean {
  return repairsSince === undefined && mendsStory === undefined && merges === undefined;
}

/** Whether something besides the diff can show that a task is done. */
export function hasOwnCheck({ verification, fieldRequirements }: Task): boolean {
  return verification !== undefined || fieldRequirements.length > 0;
}

export function isFinished(states: TaskState[]): boolean {
  return states.every(({ state }) => state === 'done' || state === 'skipped');
}

/** A story whose tasks are all done, and that has not passed its QA. */
export interface StoryState {
  story: Story;
  tasks: Task[];
  state: 'open' | 'failed';
}
