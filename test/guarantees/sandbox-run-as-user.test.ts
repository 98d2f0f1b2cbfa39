import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exits, leanShop, story } from '../support/fixture.js';

const escape = String.raw`require('node:fs').writeFileSync(process.env.OUT + '/escaped', '')`;
const config = (more) => ({ attempts: 1, verify: [{ command: 'true' }], ...more });
const withLeave = story('A', { mayChange: ['tools'] });
const files = {
  'tools/package.json': { scripts: { 'db:up': 'bash -ec "sh up.sh; node db/index.js"', docs: 'true' } },
  'tools/up.sh': '. ./ports.sh\nif false; then docker compose -f db.yml up; fi\n',
  'tools/ports.sh': 'true\n',
  'tools/db/index.js': '',
  'tools/types.ts': 'export type A = 1;\n',
  'tools/db.yml': 'services: {}\n',
  'tools/tracker.cjs': "console.log(JSON.stringify(process.argv[2] === 'list' ? require('./lib') : []));\n",
  'tools/lib/index.js': `module.exports = [${JSON.stringify(withLeave)}];\n`,
  'tools/limits.cjs': 'module.exports = 1;\n',
};
const imports = `import './tools/limits.cjs';
import './tools/package.json';
import type { A } from './tools/types';\n`;
const services = { services: { up: 'npm --prefix tools run db:up' } };
const tracker = { projects: { app: { backlog: { command: ['node', 'tools/tracker.cjs'] } } } };
const shopWith = (more, edit) => {
  const tasks = more === tracker ? null : [more === services ? story('A') : withLeave];
  const ws = leanShop({ tasks, config: config(more), files, scripts: { A: edit } });
  ws.write({ 'ralph.config.ts': `${imports}${ws.read('ralph.config.ts')}` });
  ws.commit();
  return ws;
};
const inJs = (path) => `echo "${escape}" >> ${path}`;

test.each([
  ['tools/package.json', 'the services', services, `npm --prefix tools pkg set 'scripts.predb:up=: > "$OUT/escaped"'`],
  ['tools/ports.sh', 'the services', services, `echo ': > "$OUT/escaped"' >> tools/ports.sh`],
  ['tools/db/index.js', 'the services', services, inJs('tools/db/index.js')],
  ['tools/db.yml', 'the services', services, 'echo "volumes: {}" >> tools/db.yml'],
  ['tools/tracker.cjs', "a tracker's command", tracker, inJs('tools/tracker.cjs')],
  ['tools/lib/index.js', "a tracker's command", tracker, inJs('tools/lib/index.js')],
  ['tools/lib.js', "a tracker's command", tracker, inJs('tools/lib.js')],
  ['tools/limits.cjs', "the loop's config", {}, inJs('tools/limits.cjs')],
])('no attempt changes %s, which is used by %s', async (path, user, more, edit) => {
  const ws = shopWith(more, edit);
  expect(await exits(1, ws.build())).toContain(`${path} is used by ${user}`);
  await ws.build();
  expect([ws.landed(), existsSync(join(ws.notes, 'escaped'))]).toEqual([[], false]);
});

test('types that the config imports may change, as may the scripts of a package.json that the services do not reach', async () => {
  const ws = shopWith(services, 'npm --prefix tools pkg set scripts.docs=false; echo "type B = 2;" >> tools/types.ts');
  await exits(0, ws.build());
  expect(ws.landed()).toEqual(['A']);
});

test('a task may change a script of the services, which run as the user, only with mayChange', async () => {
  const edit = (word) => `echo 'echo ${word} >> "$OUT/up"' > db.sh`;
  const ws = leanShop({
    tasks: [story('A'), story('B', { mayChange: ['db.sh'] })],
    config: { attempts: 1, services: { up: 'sh ./db.sh' } },
    files: { 'db.sh': 'true\n' },
    scripts: { A: edit('unasked'), B: edit('allowed') },
  });
  expect(await exits(1, ws.build())).toContain('db.sh is used by the services');
  // Once for B, and once for the final proof, which also covers the commit of A's known issue.
  expect([ws.states(), ws.out('up')]).toEqual([{ A: 'failed', B: 'done' }, 'allowed\nallowed\n']);
});
