import { expect, test } from 'vitest';
import { formatPath } from './problems.js';
import { fixedPort, withPort } from './qa.js';
import { settingsFor } from './settings.js';
import { findConfigProblems } from './validate.js';

test.for([
  ['serve', { target: 'serve' }],
  ['@shop/web:serve:production', { target: '@shop/web:serve:production' }],
  ['npm start', { command: 'npm start' }],
  ['./serve.sh', { command: './serve.sh' }],
  [{ command: 'caddy' }, { command: 'caddy' }],
])('qa.serve %j means %j', ([serve, expected]) => {
  expect(settingsFor({ qa: { serve } }, 'app').qa?.serve).toEqual(expected);
});

test("a project can do without the workspace's live QA", () => {
  const config = { qa: { serve: 'serve' }, projects: { lib: { qa: false } } };
  expect(findConfigProblems(config)).toEqual([]);
  expect(settingsFor(config, 'lib').qa).toBeUndefined();
});

test('every spelling of the port is filled in, and nothing else', () => {
  expect(withPort('<port> {port} {{port}} ${PORT} $PORT $PORT_DB ${port}', 7)).toBe('7 7 7 7 7 $PORT_DB ${port}');
  expect(['http://localhost:4200/<port>', 'http://[::1]:$PORT'].map(fixedPort)).toEqual([4200, undefined]);
});

test.for([
  [{ url: 'http://example.com:<port>' }, 'qa.url must be on this machine'],
  [{ url: 'http://localhost:<port>@example.com:80' }, 'qa.url must be on this machine'],
  [{ url: 'http://127.0.0.1.example.com:<port>' }, 'qa.url must be on this machine'],
  [{ url: 'localhost:<port>' }, 'qa.url must be an http or https address'],
  [{ url: 'http://localhost/health' }, 'qa.url must name a port'],
  [{ screenshots: ['//example.com'] }, 'qa.screenshots[0] must be a path of the app'],
  [{ screenshots: [{ path: 'http://example.com' }] }, 'qa.screenshots[0] must be a path of the app'],
  [{ screenshots: ['cart'] }, "qa.screenshots[0] must be a page, such as '/cart'"],
  [{ screenshots: ['../*.png'] }, 'qa.screenshots[0] must be inside the workspace'],
  [{ screenshots: ['/', { path: '/', fullPage: true }] }, 'qa.screenshots[1] has the same name'],
  [{ screenshots: [{ path: '/', fullpage: true }] }, 'qa.screenshots[0].fullpage is not a known key. Did you mean'],
  [{ serve: undefined, screenshots: ['/'] }, 'qa needs "serve"'],
  [{ serve: {} }, 'qa.serve needs either "target" or "command"'],
  [{ serve: { command: 'vite', args: ['--open'] } }, 'qa.serve.args is for a target'],
])('%j is refused', ([qa, text]) => {
  const problems = findConfigProblems({ qa: { serve: 'serve', ...qa } });
  expect(problems.map(({ path, message }) => `${formatPath(path)} ${message}`)).toEqual([
    expect.stringContaining(text),
  ]);
});
