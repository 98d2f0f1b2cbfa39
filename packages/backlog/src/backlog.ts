export interface Task {
  id: string;
  title: string;
  description: string;
  criteria: string[];
  /** Lower goes first. Infinity when the task has none. */
  priority: number;
  status: 'open' | 'done' | 'skipped';
  notes: string;
  dependsOn: string[];
  mayChange: string[];
  bootstrap: boolean;
  /** A model without fields needs all that the spec gives it. */
  fieldRequirements: { model: string; fields: string[] }[];
  matchSpec: boolean;
  verification?: { command: string; expectedFields: string[] };
}

export type NewTask = Pick<Task, 'id' | 'title' | 'description' | 'criteria' | 'fieldRequirements' | 'matchSpec'>;

/** A task file of any format. */
export interface Backlog {
  /** Relative to the workspace root. */
  file: string;
  project?: string;
  branchName?: string;
  description?: string;
  tasks: Task[];
  /** `file:line:column` of a task, or of one of its dependencies. */
  locate(task: Task, dependency?: number): string;
  /** The file's bytes with this task done. Nothing else changes, except its notes when new ones are given. */
  markDone(task: Task, notes?: string): Buffer;
  /** The file's bytes with these open tasks after the others. */
  withTasks(tasks: NewTask[]): Buffer;
  /** What an edited copy changes beyond this task's status and notes, as phrases such as `ticks US-003`. */
  changesBeyond(task: Task, edited: Backlog): string[];
}
