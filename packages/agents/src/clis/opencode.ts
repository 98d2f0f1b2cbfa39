import { existsSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { AgentRequest } from '../agent.js';
import type { Cli, Launch } from '../cli.js';
import { asFields, asList, type Fields } from '../loose.js';
import { realPath, upwardsFrom } from '../places.js';
import { getsServers, mayAct } from '../role.js';
import { noSandbox, requireSandbox } from '../sandbox.js';
import { readInside } from '../untrusted-file.js';
import { moveHome } from './opencode-home.js';
import { needs } from './opencode-needs.js';
import { createParser } from './opencode-stream.js';

const configFiles = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'];

export const opencode: Cli = {
  npmPackage: 'opencode-ai',
  structured: true,
  reportsCost: true,
  noToolCalls: 0,
  localFiles: [
    ...['AGENTS.md', 'CLAUDE.md', '.agents/skills/**', '.claude/skills/**', '.opencode/package.json', ...configFiles],
    // Not the whole folder, where it installs packages.
    ...['agent', 'command', 'mode', 'plugin', 'skill', 'tool'].flatMap((kind) => [
      `.opencode/${kind}/**`,
      `.opencode/${kind}s/**`,
    ]),
  ],
  sessionVariables: /^(OPENCODE(_PID|_PURE)?|AGENT)$/,
  checkOwnSandbox: (agent) => requireSandbox(agent, noSandbox),
  needs,
  moveHome,
  launch,
  createParser,
};

const plugin = new URL(`opencode-plugin${extname(import.meta.url)}`, import.meta.url).href;

// An agent's own rules outweigh every other, and among them the last that matches counts.
const permissions = {
  'ralph-reader': {
    '*': 'deny',
    read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' },
    grep: 'allow',
    glob: 'allow',
    list: 'allow',
  },
  // The tools of MCP servers are named `server_tool`. A subagent would have its own rules.
  'ralph-tester': { '*_*': 'deny', task: 'deny' },
};

function launch(request: AgentRequest): Launch {
  const { agent, taskId, env } = request;
  const given = asFields(parse(env.OPENCODE_CONFIG_CONTENT ?? ''));
  const name = mayAct(request) ? 'ralph-tester' : 'ralph-reader';
  const own = { mode: 'primary', permission: permissions[name] };
  const config: Fields = {
    ...given,
    ...(getsServers(request) ? {} : { default_agent: name, agent: { ...asFields(given.agent), [name]: own } }),
    plugin: [...asList(given.plugin), plugin],
    // It would copy the worktree at every step.
    snapshot: false,
    // A refused tool call would end the session as if the work were done.
    experimental: { ...asFields(given.experimental), continue_loop_on_deny: true },
  };
  return {
    file: 'opencode',
    args: [
      // Without a title it asks a model for one.
      ...['run', '--format', 'json', `--title=nx-ralph ${taskId}`],
      ...(agent.model ? ['--model', agent.model] : []),
      ...agent.args,
    ],
    merged: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    tidy: keepConfigs(request),
  };
}

/** It adds `$schema` to each config file that it reads, which would then be committed as part of the task. */
function keepConfigs({ cwd, worktreeRoot }: AgentRequest): () => void {
  const root = realPath(worktreeRoot);
  const read = (file: string): string => readInside(root, file);
  const lacking = upwardsFrom(cwd)
    .filter((folder) => folder.length >= worktreeRoot.length)
    .flatMap((folder) => configFiles.map((file) => join(folder, file)))
    .filter((file) => existsSync(file) && !read(file).includes('"$schema"'));
  const added = /\n {2}"\$schema": "https:\/\/opencode\.ai\/config\.json",/;
  return () => {
    for (const file of lacking) if (added.test(read(file))) writeFileSync(file, read(file).replace(added, ''));
  };
}
