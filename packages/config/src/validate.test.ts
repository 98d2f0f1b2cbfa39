import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatPath } from './problems.js';
import { findConfigProblems } from './validate.js';

const problems = (config) => findConfigProblems(config).map(({ path, message }) => `${formatPath(path)} ${message}`);

test.each([
  [{ agent: { name: 'codex', model: 'm' }, review: 'contested' }],
  [{ agent: { command: ['node', 'agent.mjs'], env: { UNSET: undefined } } }],
  [{ verify: ['lint', { command: 'sh verify.sh', when: 'end', env: { UNSET: undefined } }] }],
  [{ attempts: undefined, limits: { costUsd: undefined }, projects: { app: undefined } }],
  [{ commit: { message: 'feat: <title> (<id>)\n\nCo-authored-by: Ralph <ralph@example.com>' } }],
  [{ projects: { app: { backlog: '.\\apps\\app\\..\\prd.json', worktree: { copy: ['..env', { path: '.env' }] } } } }],
])('%j is accepted', (config) => {
  expect(problems(config)).toEqual([]);
});

test.each([
  [{ limits: { costUSD: 1 } }, 'limits.costUSD is not a known key. Did you mean "costUsd"?'],
  [{ limits: { maxIterations: 1 } }, 'limits.maxIterations is not a known key. Did you mean "iterations"?'],
  [{ services: { start: 'x' } }, 'services.start is not a known key. The keys here are up, down.'],
  [{ agent: { name: 'codex', modle: 'm' } }, 'agent.modle is not a known key. Did you mean "model"?'],
  [{ verify: ['a', { comand: 'x' }] }, 'verify[1].comand is not a known key. Did you mean "command"?'],
  [{ projects: { 2048: { backlg: 'x' } } }, 'projects.2048.backlg is not a known key. Did you mean "backlog"?'],
  [{ projects: { '@a/b': { tdd: 'yes' } } }, 'projects["@a/b"].tdd must be true or false, but is "yes".'],
  [{ hooks: { onTaskEnded() {} } }, 'hooks.onTaskEnded is not a known key. Did you mean "onTaskEnd"?'],
  [{ hooks: { onRunEnd: 'say done' } }, 'hooks.onRunEnd must be a function, such as (event) => console.log(event).'],
  [{ webhook: 'https://a.example/hush' }, 'webhook must be an object, but is "https://…".'],
  [
    { webhook: { urlVariable: 'https://a.example/hush' } },
    "webhook.urlVariable must be the name of an environment variable, such as 'SLACK_WEBHOOK_URL'. The URL itself is a secret, and agents can read this file.",
  ],
  [{ attempts: '3' }, 'attempts must be a whole number, but is "3".'],
  [{ attempts: 0 }, 'attempts must be >= 1, but is 0.'],
  [{ limits: { costUsd: NaN } }, 'limits.costUsd must be a number, but is NaN.'],
  [{ limits: null }, 'limits must be an object, but is null.'],
  [{ review: 'contest' }, 'but is "contest". Did you mean "contested"?'],
  [{ agent: 5 }, 'agent must be text or an object, but is 5.'],
  [
    { agent: { name: 'Codex' } },
    'agent.name must be one of "claude", "codex", "gemini", "opencode", "copilot", "command", but is "Codex". Did you',
  ],
  [{ agent: { command: 'node agent.mjs' } }, 'agent.command must be a list, but is "node agent.mjs".'],
  [{ agent: { command: [] } }, 'agent.command must not be empty.'],
  [{ agent: { model: 'm' } }, 'agent needs a name or a command'],
  [{ agent: 'command' }, 'agent needs a name or a command'],
  [{ agent: { name: 'claude', command: ['x'] } }, 'agent has both "name" and "command".'],
  [{ verify: 'test' }, 'verify must be a list, but is "test".'],
  [{ verify: [' '] }, 'verify[0] must not be empty.'],
  [{ verify: [undefined] }, 'verify[0] must be text or an object or a list, but is undefined.'],
  [{ verify: [{ target: 'a', command: 'b' }] }, 'verify[0] needs either "target" or "command"'],
  [{ verify: [{ target: 'a', env: { A: undefined, B: 1 } }] }, 'verify[0].env.B must be text, but is 1.'],
  [{ verify: [{ command: 'a', inputs: ['src/**'] }] }, 'verify[0].inputs[0] must start with {projectRoot}/ or'],
  [{ verify: [{ command: 'a', inputs: ['default', { evn: 'A' }] }] }, 'verify[0].inputs[1] is no Nx input.'],
  [{ worktree: { copy: [{ agent: true }] } }, 'worktree.copy[0] needs the key "path".'],
  [{ commit: { message: 'feat: <titel>' } }, 'has the unknown placeholder <titel>. Did you mean "title"?'],
  [{ projects: { a: { backlog: 'a/../../prd.json' } } }, 'projects.a.backlog must be a path inside the workspace'],
  [{ worktree: { copy: ['C:\\.env'] } }, 'worktree.copy[0] must be a path inside the workspace'],
  [{ worktree: { copy: [{ path: '/.env' }] } }, 'worktree.copy[0] must be a path inside the workspace'],
])('%j has one problem: %s', (config, message) => {
  expect(problems(config)).toEqual([expect.stringContaining(message)]);
});

test('every key in the schema has a description', () => {
  const text = readFileSync(new URL('../../../schemas/config.schema.json', import.meta.url), 'utf8');
  const keys = [];
  const { definitions } = JSON.parse(text, (name, value) => {
    if (name === 'properties') keys.push(...Object.entries(value));
    return value;
  });
  const isDescribed = ({ description, $ref }) => description ?? definitions[$ref?.split('/').at(-1)]?.description;
  expect(keys.length).toBeGreaterThan(40);
  expect(keys.filter(([, schema]) => !isDescribed(schema))).toEqual([]);
});
