// Public types: a key may be added, and none may change. A user's compiler reads this file, so it imports nothing.

export interface HookTask {
  id: string;
  title: string;
}

export interface HookTaskState extends HookTask {
  state: 'open' | 'done' | 'failed' | 'blocked' | 'skipped';
  /** Why it failed or is blocked. */
  reason?: string;
}

export interface RunStartEvent {
  project: string;
  branch: string;
  /** The whole backlog, in the order of its file. */
  tasks: HookTaskState[];
}

export interface TaskStartEvent {
  project: string;
  task: HookTask;
}

export interface AttemptEndEvent {
  project: string;
  task: HookTask;
  /** From 1. */
  attempt: number;
  passed: boolean;
  /** Why it did not pass, in one line. */
  reason?: string;
}

export interface TaskEndEvent {
  project: string;
  task: HookTask;
  state: 'done' | 'failed' | 'blocked';
  /** The commit that landed. */
  commit?: string;
  /** Why it failed or is blocked, in one line. */
  reason?: string;
}

export interface RunEndEvent {
  project: string;
  /** Whether `ralph-build` exits 0. */
  ok: boolean;
  /** Missing when the run was refused before it had one. */
  branch?: string;
  /** Why the run was refused, or ended before its work did. */
  stopped?: string;
  /** The whole backlog. Empty when the run was refused. */
  tasks: HookTaskState[];
  /** What this run landed. */
  landed: (HookTask & { commit: string })[];
  /** The sum of what the agents reported. Null when none did. */
  costUsd: number | null;
  durationMs: number;
}

/** What each hook is called with. */
export interface HookEvents {
  onRunStart: RunStartEvent;
  onTaskStart: TaskStartEvent;
  onAttemptEnd: AttemptEndEvent;
  onTaskEnd: TaskEndEvent;
  onRunEnd: RunEndEvent;
}
