import { posix, win32 } from 'node:path';
import type { AgentConfig, AgentSetting, ProjectConfig, RalphConfig, TrackerConfig } from './config.generated.js';
import { inputProblem } from './layer-inputs.js';
import { didYouMean } from './nearest.js';
import { findProblems, type Problem } from './problems.js';
import { qaProblems } from './qa.js';

const placeholders = ['type', 'scope', 'project', 'id', 'title'];

/** The schema's rules first, then those that a schema words badly. */
export function findConfigProblems(value: unknown): Problem[] {
  const problems = findProblems('config', value);
  if (problems.length > 0) return problems;
  const config = value as RalphConfig;
  const inProjects = Object.entries(config.projects ?? {}).flatMap(([name, project]) =>
    [...sectionProblems(project ?? {})].map(({ path, message }) => ({ path: ['projects', name, ...path], message })),
  );
  return [...sectionProblems(config), ...inProjects];
}

function* sectionProblems(section: ProjectConfig): Generator<Problem> {
  const { agent, fallback = [], escalate, plan, review, verify = [], commit, worktree } = section;
  yield* agentProblems(['agent'], agent, { mayAmend: false });
  yield* agentProblems(['escalate'], escalate);
  yield* agentProblems(['plan', 'agent'], plan?.agent);
  yield* agentProblems(['review', 'agent'], typeof review === 'object' ? review.agent : undefined);
  for (const [index, other] of fallback.entries()) yield* agentProblems(['fallback', index], other);
  yield* qaProblems(section.qa);
  yield* hookProblems(section);
  const layers = verify.flatMap((entry, index) =>
    Array.isArray(entry)
      ? entry.map((layer, at) => ({ layer, path: ['verify', index, at] }))
      : { layer: entry, path: ['verify', index] },
  );
  for (const { layer, path } of layers) {
    if (typeof layer === 'object' && !layer.target === !layer.command) {
      yield { path, message: 'needs either "target" or "command", and not both.' };
    }
    for (const [at, input] of (typeof layer === 'object' ? (layer.inputs ?? []) : []).entries()) {
      const message = inputProblem(input);
      if (message) yield { path: [...path, 'inputs', at], message };
    }
  }
  for (const [, word = ''] of commit?.message?.matchAll(/<(\w+)>/g) ?? []) {
    if (placeholders.includes(word)) continue;
    const hint = didYouMean(word, placeholders) || ' Use <type>, <scope>, <project>, <id> or <title>.';
    yield { path: ['commit', 'message'], message: `has the unknown placeholder <${word}>.${hint}` };
  }
  const { backlog } = section;
  yield* typeof backlog === 'object' ? trackerProblems(backlog) : pathProblems(['backlog'], backlog);
  for (const key of ['learnings', 'context'] as const) yield* pathProblems([key], section[key]);
  for (const [index, entry] of (worktree?.copy ?? []).entries()) {
    yield* pathProblems(['worktree', 'copy', index], typeof entry === 'string' ? entry : entry.path);
  }
}

function* agentProblems(path: Problem['path'], agent?: AgentSetting, { mayAmend = true } = {}): Generator<Problem> {
  if (agent === undefined) return;
  const { name, command, acp }: AgentConfig = typeof agent === 'string' ? { name: agent } : agent;
  if (acp) {
    if (name ?? command) yield { path, message: `has both "${name ? 'name' : 'command'}" and "acp". Keep one.` };
    if (!acp[0]) yield { path: [...path, 'acp'], message: `needs a program, such as ['cursor-agent', 'acp'].` };
    return;
  }
  const amends = mayAmend && name === undefined && command === undefined;
  if (!amends && (name ?? 'command') === 'command' && !command?.[0])
    yield {
      path,
      message: `needs a name or a command, such as { name: 'claude' }, { acp: ['cursor-agent', 'acp'] } or { command: ['node', 'agent.mjs'] }.`,
    };
  if (command && name && name !== 'command') yield { path, message: 'has both "name" and "command". Keep one.' };
}

function* trackerProblems({ command, ...vendors }: TrackerConfig): Generator<Problem> {
  const named = Object.entries(vendors).filter(([, choice]) => choice !== undefined);
  if (named.length + (command ? 1 : 0) !== 1)
    yield { path: ['backlog'], message: `needs exactly one tracker, such as { github: { label: 'ralph' } }.` };
  for (const [name, { label, query }] of named) {
    if (label === undefined && Object.keys(query ?? '').length === 0)
      yield {
        path: ['backlog', name],
        message: `needs a label or a query that chooses the tasks, such as { label: 'ralph' }.`,
      };
  }
}

/** A schema knows no functions. What stands in place of a variable's name may be the secret, so it is not shown. */
function* hookProblems({ hooks = {}, webhook }: ProjectConfig): Generator<Problem> {
  for (const [name, hook] of Object.entries(hooks)) {
    if (name.startsWith('on') && hook !== undefined && typeof hook !== 'function')
      yield { path: ['hooks', name], message: 'must be a function, such as (event) => console.log(event).' };
  }
  if (webhook && !/^[a-z_]\w*$/i.test(webhook.urlVariable)) {
    yield {
      path: ['webhook', 'urlVariable'],
      message: `must be the name of an environment variable, such as 'SLACK_WEBHOOK_URL'. The URL itself is a secret, and agents can read this file.`,
    };
  }
}

function* pathProblems(path: Problem['path'], file: string | undefined): Generator<Problem> {
  if (file && (win32.isAbsolute(file) || /^\.\.(\/|$)/.test(posix.normalize(file.replaceAll('\\', '/'))))) {
    yield {
      path,
      message: `must be a path inside the workspace, relative to its root, but is ${JSON.stringify(file)}.`,
    };
  }
}
