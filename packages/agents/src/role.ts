import type { AgentRequest } from './agent.js';

/** Whether the agent gets a shell and tools that edit. A reviewer with no app to try gets them only inside a sandbox. */
export function mayAct(request: AgentRequest): boolean {
  const { role, sandbox, agent } = request;
  return getsServers(request) || (role === 'reviewer' && Boolean(sandbox ?? agent.sandbox));
}

/** Whether it gets the user's MCP servers, whose effects do not end with its worktree. */
export function getsServers({ role, live }: AgentRequest): boolean {
  return role === 'coder' || (role === 'reviewer' && live === true);
}
