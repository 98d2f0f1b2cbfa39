import type { Agent } from '#config';
import type { Command } from '#process';
import type { AgentEnding, AgentRequest, Tokens } from './agent.js';

export type Environment = Record<string, string | undefined>;

/** All that differs from one agent to the next. */
export interface Cli {
  /** What the user does when the program is missing. */
  howToInstall: string;
  /** Whether it prints events and closes with a final one. Only such an agent's failures are read. */
  structured: boolean;
  reportsCost: boolean;
  /** The count of tool calls when its output shows none: 0 if it shows them all. */
  noToolCalls: 0 | undefined;
  /** Globs of its per-project files that git may not track. */
  localFiles: string[];
  /** The variables that it gives its own children, which would make a new agent a part of that session. */
  sessionVariables?: RegExp;
  firstSignal?: NodeJS.Signals;
  /** Throws a RalphError when something else that it needs is missing. */
  check?: (agent: Agent, cwd: string) => void;
  /** `request.env` is already the agent's own. `scratch` is a private folder that lasts as long as the process. */
  launch: (request: AgentRequest, scratch: string) => Launch;
  /** Makes the reader for one process's stdout. */
  createParser: () => (line: string) => AgentEvent[];
}

export interface Launch extends Command {
  env?: Environment;
  /** Lines for the user, about settings of theirs that do not apply. */
  notes?: string[];
  /** Reads the usage that the process left in a file, once it has ended. */
  readUsage?: () => Usage;
}

export interface Usage {
  costUsd?: number;
  tokens?: Tokens;
}

export type AgentEvent =
  /** The CLI is past its start-up, so stderr no longer explains a failure. */
  | { kind: 'started' }
  | { kind: 'tool'; line: string }
  | { kind: 'text'; text: string }
  /** The total so far. */
  | { kind: 'cost'; usd: number }
  /** A request failed, and the CLI will try it again. */
  | { kind: 'retry'; trouble: Trouble }
  | { kind: 'end'; ending: AgentEnding };

export type Trouble = Extract<AgentEnding, { kind: 'unavailable' | 'unusable' | 'cut-off' }>;
