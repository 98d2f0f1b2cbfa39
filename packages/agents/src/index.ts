export type { AgentEnding, AgentOutcome, AgentRequest } from './agent.js';
export { checkAgent, findInstalledAgent } from './installed.js';
export { localFiles, reportsCost } from './list.js';
export { runAgent } from './run.js';
