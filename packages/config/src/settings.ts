import { posix } from 'node:path';
import type { AgentName, AgentSetting, LayerConfig, RalphConfig, ServicesConfig } from './config.generated.js';
import { RalphError } from './error.js';
import { findProblems } from './problems.js';

export interface Agent {
  name: AgentName;
  /** The program and its arguments. Only a `command` agent has them. */
  command: string[];
  model?: string;
  args: string[];
  env: Record<string, string>;
}

export type Layer = {
  name: string;
  when: 'task' | 'end';
  required: boolean;
  timeoutSeconds: number;
  env: Record<string, string>;
} & ({ target: string; command?: undefined } | { command: string; target?: undefined });

/** One project's config with every default filled in. Paths use `/` and are relative to the workspace root. */
export interface Settings {
  agent: Agent;
  /** Undefined means the default layers that exist. */
  verify?: Layer[];
  attempts: number;
  review: boolean | 'contested';
  tdd: boolean;
  parallel: number;
  followUps: 'plan' | 'append';
  limits: {
    iterations: number;
    attemptSeconds: number;
    idleSeconds: number;
    gateSeconds: number;
    waitSeconds: number;
    costUsd?: number;
  };
  commitMessage: string;
  worktree: { copy: { path: string; agent: boolean }[]; setup?: string; setupInputs: string[]; directory?: string };
  services: ServicesConfig;
  backlog?: string;
  learnings?: string;
  context?: string;
  models?: string[];
}

const defaultLimits = {
  iterations: 100,
  attemptSeconds: 1800,
  idleSeconds: 600,
  gateSeconds: 1800,
  waitSeconds: 21_600,
};

/** A project's key replaces the top-level one, except that `limits`, `commit` and `worktree` merge key by key. */
export function settingsFor(config: RalphConfig, project: string): Settings {
  const own = config.projects?.[project] ?? {};
  const merged = { ...defined(config), ...defined(own) };
  const limits = { ...defaultLimits, ...defined(config.limits), ...defined(own.limits) };
  const worktree = { ...defined(config.worktree), ...defined(own.worktree) };
  return {
    agent: toAgent(merged.agent ?? 'claude'),
    verify: merged.verify?.map((layer) => toLayer(layer, limits.gateSeconds)),
    attempts: merged.attempts ?? 3,
    review: merged.review ?? true,
    tdd: merged.tdd ?? false,
    parallel: merged.parallel ?? 1,
    followUps: merged.followUps ?? 'plan',
    limits,
    commitMessage: own.commit?.message ?? config.commit?.message ?? 'feat(<project>): <title>',
    worktree: {
      ...worktree,
      copy: (worktree.copy ?? [])
        .map((entry) => (typeof entry === 'string' ? { path: entry } : entry))
        .map(({ path, agent = false }) => ({ path: toPath(path), agent })),
      setupInputs: ['**/*.prisma', ...(worktree.setupInputs ?? []).map(toPath)],
    },
    services: merged.services ?? {},
    backlog: own.backlog && toPath(own.backlog),
    learnings: own.learnings && toPath(own.learnings),
    context: own.context && toPath(own.context),
    models: own.models?.map(toPath),
  };
}

/** Applies `--agent`. Another CLI does not inherit the configured one's model, arguments or environment. */
export function withAgent(settings: Settings, name: string | undefined): Settings {
  if (name === undefined || name === settings.agent.name) return settings;
  const [problem] = findProblems('config', { agent: name });
  if (problem) throw new RalphError(`--agent ${problem.message}`);
  if (name === 'command') {
    throw new RalphError(
      `--agent=command needs a command. Set agent: { command: ['node', 'agent.mjs'] } in ralph.config.ts.`,
    );
  }
  return { ...settings, agent: toAgent(name as AgentName) };
}

export function toLayer(setting: string | LayerConfig, gateSeconds: number): Layer {
  const layer = typeof setting === 'string' ? { target: setting } : setting;
  const what = layer.target ? { target: layer.target } : { command: layer.command ?? '' };
  return {
    ...what,
    name: layer.name ?? layer.target ?? layer.command ?? '',
    when: layer.when ?? (layer.target === 'e2e' ? 'end' : 'task'),
    required: layer.required ?? true,
    timeoutSeconds: layer.timeoutSeconds ?? gateSeconds,
    env: defined(layer.env) as Record<string, string>,
  };
}

function toAgent(setting: AgentSetting): Agent {
  const {
    name = 'command',
    command = [],
    model,
    args = [],
    env,
  } = typeof setting === 'string' ? { name: setting } : setting;
  return { name, command, model, args, env: defined(env) as Record<string, string> };
}

function toPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/\/$/, '');
}

/** A key that is set to undefined must not hide a default. */
function defined<T extends object>(object: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(object ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
