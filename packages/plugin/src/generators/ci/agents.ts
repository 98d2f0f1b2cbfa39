import { type Agent, agentsOf, type RalphConfig, settingsFor } from '#config';

export interface AgentNeeds {
  /** From npm. */
  packages: string[];
  /** The variables that hold their keys. */
  secrets: string[];
  hasCommandAgent: boolean;
  /** The projects without a cost limit. */
  uncapped: string[];
}

const clis: Record<string, { package: string; secret: (agent: Agent) => string } | undefined> = {
  claude: { package: '@anthropic-ai/claude-code', secret: () => 'ANTHROPIC_API_KEY' },
  codex: { package: '@openai/codex', secret: () => 'CODEX_API_KEY' },
  gemini: { package: '@google/gemini-cli', secret: () => 'GEMINI_API_KEY' },
  copilot: { package: '@github/copilot', secret: () => 'COPILOT_GITHUB_TOKEN' },
  opencode: {
    package: 'opencode-ai',
    // Its models are named provider/model.
    secret: ({ model = '' }) => `${(/^([a-z]\w*)\//i.exec(model)?.[1] ?? 'anthropic').toUpperCase()}_API_KEY`,
  },
};

/** What the configured agents of all projects and roles need on a fresh machine. */
export function agentNeeds(config: RalphConfig): AgentNeeds {
  // No project has the empty name, so it gets the settings of the workspace.
  const all = ['', ...Object.keys(config.projects ?? {})].map((name) => ({ name, ...settingsFor(config, name) }));
  const agents = all.flatMap(agentsOf);
  const uncapped = all.filter(({ limits }) => limits.costUsd === undefined).map(({ name }) => name);
  return {
    packages: [...new Set(agents.flatMap(({ name }) => clis[name]?.package ?? []))],
    secrets: [...new Set(agents.flatMap((agent) => clis[agent.name]?.secret(agent) ?? []))],
    hasCommandAgent: agents.some(({ name }) => name === 'command'),
    uncapped: uncapped.includes('') ? ['a project'] : uncapped,
  };
}
