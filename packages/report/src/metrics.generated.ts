// Made from schemas/metrics.schema.json by `npm run generate`.

/**
 * metrics.json: what the runs of one project have cost in tokens, dollars and time.
 */
export interface Metrics {
  version: 1;
  project: string;
  /**
   * A sum of agent processes. It is complete only where no call was without a figure.
   */
  usage: UsageMetrics;
  /**
   * The oldest first.
   */
  runs: MetricsRun[];
}
/**
 * A sum of agent processes. It is complete only where no call was without a figure.
 */
export interface UsageMetrics {
  calls: number;
  /**
   * Dollars, as the CLIs report them. Null when none did.
   */
  costUsd: number | null;
  callsWithoutCost: number;
  /**
   * Null when no CLI reported any.
   */
  tokens: TokenMetrics | null;
  callsWithoutTokens: number;
}
export interface TokenMetrics {
  /**
   * Without the cached ones.
   */
  input: number;
  /**
   * Read from the provider's cache.
   */
  cached: number;
  output: number;
}
export interface MetricsRun {
  id: string;
  /**
   * The Nx target, or `interview`.
   */
  target: string;
  startedAt: string;
  /**
   * Null while it runs, and after a kill.
   */
  endedAt: string | null;
  /**
   * Why it ended before its work did.
   */
  stopped?: string;
  /**
   * A sum of agent processes. It is complete only where no call was without a figure.
   */
  usage: UsageMetrics;
  /**
   * Milliseconds by step.
   */
  durationsMs: Durations;
  byRole: RoleMetrics[];
  byAgent: AgentMetrics[];
  tasks: TaskMetrics[];
  /**
   * In the order in which they began.
   */
  timeline: Span[];
}
/**
 * Milliseconds by step.
 */
export interface Durations {
  [k: string]: number;
}
export interface RoleMetrics {
  role: 'coder' | 'reviewer' | 'planner';
  /**
   * A sum of agent processes. It is complete only where no call was without a figure.
   */
  usage: UsageMetrics;
}
export interface AgentMetrics {
  agent: string;
  /**
   * As configured. Null for the CLI's default.
   */
  model: string | null;
  /**
   * A sum of agent processes. It is complete only where no call was without a figure.
   */
  usage: UsageMetrics;
}
export interface TaskMetrics {
  /**
   * For a planner: `plan`, or `interview-<step>`.
   */
  id: string;
  /**
   * A sum of agent processes. It is complete only where no call was without a figure.
   */
  usage: UsageMetrics;
  /**
   * Milliseconds by step.
   */
  durationsMs: Durations;
  attempts: AttemptMetrics[];
}
export interface AttemptMetrics {
  attempt: number;
  /**
   * A sum of agent processes. It is complete only where no call was without a figure.
   */
  usage: UsageMetrics;
  /**
   * Milliseconds by step.
   */
  durationsMs: Durations;
}
/**
 * One step of an attempt. A `review` spans the `reviewer` and `wait` steps that it causes.
 */
export interface Span {
  task: string;
  attempt: number;
  /**
   * setup, wait, coder, guards, commit, gates, tdd, qa, review, reviewer, land or planner.
   */
  step: string;
  startedAt: string;
  durationMs: number;
  call?: CallMetrics;
}
/**
 * The agent process, if this step is one.
 */
export interface CallMetrics {
  role: 'coder' | 'reviewer' | 'planner';
  agent: string;
  /**
   * As configured. Null for the CLI's default.
   */
  model: string | null;
  outcome: 'finished' | 'cut-off' | 'stopped' | 'out-of-budget' | 'unavailable' | 'unusable';
  /**
   * Dollars, as the CLIs report them. Null when none did.
   */
  costUsd: number | null;
  /**
   * Null when no CLI reported any.
   */
  tokens: TokenMetrics | null;
}
