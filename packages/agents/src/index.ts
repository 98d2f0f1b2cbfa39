export type { AgentEnding, AgentOutcome, AgentRequest, Tokens } from './agent.js';
export { checkAgent, findInstalledAgent } from './installed.js';
export { isInstructionFile } from './instruction-files.js';
export { localFiles, reportsCost, reportsTokens } from './list.js';
export { runAgent } from './run.js';
