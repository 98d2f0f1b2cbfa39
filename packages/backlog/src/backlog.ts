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
}

export type NewTask = Pick<Task, 'id' | 'title'> &
  Partial<Omit<Task, 'id' | 'title' | 'status' | 'setback' | 'context' | 'story' | 'notes'>>;

/** A file's new bytes. The path is relative to the workspace root. */
export interface FileEdit {
  path: string;
  content: Buffer;
}

/** A task file of any format, with the files that belong to it. Nothing here writes to disk. */
export interface Backlog {
  /** Relative to the workspace root. */
  file: string;
  /** That file first, then those that belong to it, whether or not they exist. */
  files: string[];
  format: string;
  project?: string;
  branchName?: string;
  description?: string;
  /** Shell commands that every task must pass. */
  gates: string[];
  tasks: Task[];
  /** Why it can be counted but not run, apart from its dependencies. */
  problem?: string;
  /** What looks like work to do, but is not run. */
  warning?: string;
  /** `file:line:column` of a task, or of one of its dependencies. */
  locate(task: Task, dependency?: number): string;
  /** The text of the append-only log that a task's work is recorded in. Empty where there is none. */
  logOf(task: Task): string;
  /** Marks a task done. Nothing else changes, except its notes when new ones are given, and its log. */
  markDone(task: Task, notes?: string, addedToLog?: string): FileEdit[];
  /** Records how a story's QA ended, and adds to its log. Nothing for a format that keeps no status of a story. */
  markStory(storyId: string, state: 'done' | 'failed', logEntry?: string): FileEdit[];
  /** Adds open tasks, in the file's own dialect and layout. */
  withTasks(tasks: NewTask[]): FileEdit[];
  /** Removes tasks. Dependencies on them stay. */
  withoutTasks(tasks: Task[]): FileEdit[];
  /** Unused ids in the file's own style. */
  nextIds(count: number): string[];
  /** What an edited copy changes beyond this task's status and notes, as phrases such as `removes US-003`. */
  changesBeyond(task: Task, edited: Backlog): string[];
}
