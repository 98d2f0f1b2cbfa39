import { existsSync, statSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { type Agent, RalphError } from '#config';
import type { AgentRequest } from '../agent.js';
import type { Cli, Launch, Usage } from '../cli.js';
import { asAmount, asFields, readSettings } from '../loose.js';
import { noSandbox, requireSandbox } from '../sandbox.js';

export const command: Cli = {
  howToInstall: 'Install it, or correct agent.command in ralph.config.ts.',
  structured: false,
  reportsCost: false,
  noToolCalls: undefined,
  localFiles: [],
  check,
  launch,
  createParser: () => (text) => (text.trim() === '' ? [] : [{ kind: 'text', text }]),
};

const scriptExtension = /\.([cm]?[jt]s|py|rb|pl|php|sh|bash|zsh|ps1)$/;
const interpreter = /^(node|tsx|jiti|bun|deno|python[\d.]*|ruby|perl|php|(ba|z)?sh|pwsh)(\.exe)?$/;

function launch({ agent, cwd, checkout }: AgentRequest, scratch: string): Launch {
  const [program = '', ...args] = [...agent.command, ...agent.args];
  // The worktree lacks a script that is uncommitted, ignored or outside the repository.
  const locate = (path: string): string =>
    !existsSync(resolve(cwd, path)) && isFile(resolve(checkout, path)) ? resolve(checkout, path) : path;
  // Any other argument stays as it is: it may name a file that the agent is to write.
  const firstOperand = args.findIndex((arg) => !arg.startsWith('-'));
  const isScript = (arg: string, index: number): boolean =>
    scriptExtension.test(arg) || (index === firstOperand && extname(arg) === '');
  const usageFile = join(scratch, 'usage.json');
  return {
    file: basename(program) === program ? program : locate(program),
    args: args.map((arg, index) => (isScript(arg, index) ? locate(arg) : arg)),
    env: { RALPH_USAGE: usageFile },
    readUsage: () => readUsage(usageFile),
  };
}

function readUsage(file: string): Usage {
  const written = readSettings(file);
  const usage = asFields(written.usage ?? written);
  const counts = [usage.inputTokens, usage.cachedTokens, usage.outputTokens].map(asAmount);
  const [input = 0, cached = 0, output = 0] = counts;
  return {
    costUsd: asAmount(usage.costUsd),
    tokens: counts.some((count) => count !== undefined) ? { input, cached, output } : undefined,
  };
}

function check(agent: Agent, cwd: string): void {
  requireSandbox(agent, noSandbox);
  const [program = '', ...args] = [...agent.command, ...agent.args];
  const index = args.findIndex((arg) => scriptExtension.test(arg) && !/^[-@]|[\s*=$]|:\/\//.test(arg));
  const script = args[index];
  // After an option of an unknown program, the name could as well be that of a file to create.
  const isPlain = index === 0 || interpreter.test(basename(program));
  if (script && isPlain && !existsSync(resolve(cwd, script))) {
    throw new RalphError(
      `The agent's script "${script}" does not exist in ${cwd}. Create it, or correct agent.command in ralph.config.ts.`,
    );
  }
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
