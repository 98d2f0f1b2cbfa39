import type { AgentRequest } from './agent.js';
import type { Environment } from './cli.js';
import { clis } from './list.js';

/** The agent's environment. `forCli` holds what its CLI needs, which the user's `agent.env` may overrule. */
export function agentEnvironment(request: AgentRequest, forCli: Environment = {}): Environment {
  return {
    ...withoutSession(request.env),
    ...forCli,
    RALPH_ROLE: request.role,
    RALPH_PROJECT: request.project,
    RALPH_TASK_ID: request.taskId,
    RALPH_ATTEMPT: String(request.attempt),
    RALPH_RESULT: request.resultFile,
    ...request.agent.env,
  };
}

export function withoutSession(env: Environment): Environment {
  const isInherited = (name: string): boolean => !Object.values(clis).some((cli) => cli.sessionVariables?.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => isInherited(name)));
}
