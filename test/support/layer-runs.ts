import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testName } from '#core';
import { runOnce } from '#gates';
import { createMask, Supervisor } from '#process';
import { openWorkspace } from '#workspace';
import { keep, Sandbox } from './fixture.js';

/** A folder with a space in its path, in which `ws.layer` runs one layer as the gates do, in the sandbox. */
export function layerWorkspace(files = {}, projects = { app: { root: 'apps/app' } }) {
  const ws = keep(new Sandbox('my shop'));
  ws.write({ 'package.json': { name: 'shop', private: true }, ...files });
  mkdirSync(join(ws.root, '.nx-ralph/logs'), { recursive: true });
  const nodes = Object.entries(projects).map(([name, data]) => [name, { name, type: 'lib', data }]);
  const projectGraph = { nodes: Object.fromEntries(nodes), dependencies: {} };
  const warnings = [];

  /** A string is a command that runs in `apps/app`. Each result also has what the layer printed. */
  async function layer(given, { only, projects = ['app'], useCache = false, isConfined = true, mechanism } = {}) {
    const own = typeof given === 'string' ? { command: `cd apps/app && ${given}` } : given;
    const session = {
      project: { reports: '.nx-ralph' },
      stamp: 'run',
      workspace: openWorkspace({ root: ws.root, projectRoot: '.', projectGraph }),
      supervisor: new Supervisor(createMask(ws.env), mechanism && (async () => mechanism)),
      signal: new AbortController().signal,
      emit: ({ type, text }) => type === 'warning' && warnings.push(text),
    };
    const sandbox = isConfined ? { write: [ws.folder, ws.env.NODE_COMPILE_CACHE], read: [], hide: [] } : undefined;
    const env = { ...ws.env, CI: 'true', ...session.workspace.nxApart(join(ws.folder, 'nx')) };
    const check = { layer: { name: 'test', required: true, timeoutSeconds: 500, env: {}, ...own }, projects };
    const options = { place: { cwd: ws.root, env, sandbox }, label: 'gate', useCache, only };
    return (await runOnce(session, [check], options)).map(({ result }) => ({
      ...result,
      printed: readFileSync(join(ws.root, result.log), 'utf8'),
    }));
  }
  return Object.assign(ws, { layer, warnings });
}

/** Each test as `status file > name`, sorted. */
export function listed({ tests }) {
  return tests?.map((test) => `${test.status} ${testName(test)}`).sort();
}
