import { expect, test } from 'vitest';
import { withoutPrivateParts } from './config.js';

test("an agent is told the checks' settings, and nothing of agents, hooks or the webhook", () => {
  const { config } = withoutPrivateParts(
    {
      agent: { name: 'claude', env: { KEY: 'dummy' } },
      hooks: { onRunEnd() {} },
      webhook: { urlVariable: 'HOOK' },
      env: ['VITE_*'],
      projects: { agent: { tdd: true, fallback: ['codex'] } },
    },
    '',
  );
  expect(config).toEqual({ env: ['VITE_*'], projects: { agent: { tdd: true } } });
});

test("a layer's variable is withheld unless the committed config spells its value out", () => {
  const verify = [{ command: 'npm test', env: { MODE: 'strict', DB: 'from-the-shell' } }];
  expect(withoutPrivateParts({ projects: { app: { verify } } }, "env: { MODE: 'strict', DB: process.env.DB }")).toEqual(
    {
      config: { projects: { app: { verify: [{ command: 'npm test', env: { MODE: 'strict' } }] } } },
      withheld: ['DB'],
    },
  );
});

test('a committed value is never masked, and a service keeps only its committed words', () => {
  const verify = [{ command: 'run committed', env: { KEY: 'committed' } }, { command: 'run fetched' }];
  const given = { verify, services: { up: 'sh db.sh hunter2' }, qa: { serve: { command: 'serve --key=hunter2' } } };
  const source = "'run committed', KEY: 'committed', `sh db.sh ${password}`, `serve --key=${password}`";
  expect(withoutPrivateParts(given, source, (text) => text.replace(/committed|fetched/, '***')).config).toEqual({
    verify: [verify[0], { command: 'run ***' }],
    services: { up: 'sh db.sh ***' },
    qa: { serve: { command: 'serve ***' } },
    projects: {},
  });
});
