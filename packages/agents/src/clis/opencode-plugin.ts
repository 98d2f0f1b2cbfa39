// This runs inside opencode, which takes every export for a plugin.

interface Rules {
  [name: string]: string | Rules;
}

interface AgentConfig {
  model?: string;
  permission?: Rules;
}

interface Config {
  default_agent?: string;
  permission?: Rules;
  agent?: Record<string, AgentConfig | undefined>;
  mcp?: Record<string, { enabled?: boolean }>;
}

interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; parentID?: string };
    part?: { type: string; time?: { end?: number }; state?: { status: string } };
    status?: { type: string };
    error?: unknown;
  };
}

/** Its own stream leaves out retries, subagents, running tools and the end, so this prints a complete one beside it. */
export function nxRalph(): Record<string, unknown> {
  const subagents = new Set<unknown>();
  const print = (fields: object): void => void process.stdout.write(`${JSON.stringify({ ...fields, ralph: true })}\n`);
  return {
    config: adapt,
    event({ event: { type, properties } }: { event: BusEvent }) {
      const { sessionID, info, part, status, error } = properties;
      const isMain = !subagents.has(sessionID);
      if (type === 'session.created' && info?.parentID) subagents.add(info.id);
      if (type === 'session.created') print({ type: 'step_start' });
      if (type === 'session.error' && sessionID && isMain) print({ type: 'error', error });
      if (type === 'session.status' && (isMain || status?.type === 'retry')) print({ ...status });
      if (type !== 'message.part.updated') return;
      if (part?.type === 'step-finish') print({ type: 'step_finish', part });
      if (part?.type === 'text' && part.time?.end && isMain) print({ type: 'text', part });
      // Without its output, which grows with every update.
      if (part?.type === 'tool' && part.state?.status !== 'pending') {
        print({
          type: 'tool_use',
          part: { ...part, state: { ...part.state, output: undefined, metadata: undefined, attachments: undefined } },
        });
      }
    },
  };
}

/** Only here are the user's and the project's settings seen as one. */
function adapt(config: Config): void {
  const { default_agent: name = 'build', agent = {}, permission, mcp = {} } = config;
  const own = name.startsWith('ralph-') ? agent[name] : undefined;
  if (own && agent.build?.model) own.model ??= agent.build.model;
  if (name === 'plan') config.default_agent = 'build';
  for (const holder of [config, ...Object.values(agent)]) {
    if (typeof holder?.permission === 'object') holder.permission = withoutAsking(holder.permission);
  }
  if (own) for (const server of Object.values(mcp)) server.enabled = false;
  if (name !== 'ralph-reader' || !own?.permission) return;
  // What the user keeps from every agent stays hidden.
  const denied = Object.entries(typeof permission?.read === 'object' ? permission.read : {}).filter(
    ([, rule]) => rule === 'deny',
  );
  own.permission.read = {
    ...(own.permission.read as Rules),
    ...Object.fromEntries(denied.filter(([path]) => path !== '*')),
  };
}

/** Nobody is there to ask. What lies outside the worktree stays refused, and so does a file that it guards from reading. */
function withoutAsking(rules: Rules): Rules {
  const allow = (rule: string | Rules): string | Rules =>
    typeof rule === 'object'
      ? Object.fromEntries(Object.entries(rule).map(([key, inner]) => [key, allow(inner)]))
      : rule === 'ask'
        ? 'allow'
        : rule;
  const all = rules['*'] === 'ask' ? { ...rules, external_directory: rules.external_directory ?? 'ask' } : rules;
  const stays = (name: string, rule: string | Rules): boolean =>
    name === 'external_directory' || (name === 'read' && typeof rule === 'object');
  return Object.fromEntries(Object.entries(all).map(([name, rule]) => [name, stays(name, rule) ? rule : allow(rule)]));
}
