import type { AgentRequest } from './agent.js';

/** Whether the agent gets a shell that may write, the network and the user's MCP servers. */
export function mayAct({ role, live }: AgentRequest): boolean {
  return role === 'coder' || (role === 'reviewer' && live === true);
}
