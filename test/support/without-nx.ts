import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execaSync } from 'execa';
import { inject } from 'vitest';

const { folder, template } = inject('installed');
const plugin = join(template, 'node_modules/nx-ralph');
const idleHosts = [];

/**
 * Runs an executor of the installed package without starting Nx. The result is like that of `Sandbox.nx`, and `pid` is the
 * controller's. Nx's own part is missing: no `.env` file is loaded, and no flag's value is checked. With `env`, the process is new.
 */
export function runExecutor(ws, executor, { project = 'app', flags = [], env = undefined, isVerbose = false } = {}) {
  const context = {
    root: ws.root,
    isVerbose,
    projectName: project,
    targetName: `ralph-${executor}`,
    projectGraph: graphOf(ws),
    nxJsonConfiguration: ws.json('nx.json'),
  };
  const options = optionsOf(executor, flags);
  const host = (!env && idleHosts.pop()) || startHost({ ...ws.env, ...env });
  let raw = '';
  const done = new Promise((resolve) => {
    const end = (exitCode) => {
      host.removeAllListeners('message').off('close', end).stderr.removeAllListeners('data');
      resolve({ exitCode: exitCode ?? undefined, output: stripVTControlCharacters(raw), raw });
    };
    host.once('close', end).stderr.on('data', (text) => (raw += text));
    host.on('message', ({ text, exitCode }) => {
      if (text !== undefined) return void (raw += text);
      end(exitCode);
      if (env) host.disconnect();
      else idleHosts.push(host);
    });
  });
  host.send({ executor, options, context, env: { ...ws.env, ...env } });
  return Object.assign(done, { pid: host.pid, kill: (signal) => host.kill(signal) });
}

export async function endHosts() {
  await Promise.all(idleHosts.splice(0).map((host) => host.kill() && once(host, 'exit')));
}

function startHost(env) {
  const options = { cwd: folder, env, execArgv: [], detached: true, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] };
  const host = fork(join(import.meta.dirname, 'executor-host.mjs'), [plugin], options);
  return host.once('exit', () => idleHosts.includes(host) && idleHosts.splice(idleHosts.indexOf(host), 1));
}

function optionsOf(executor, flags) {
  const schema = JSON.parse(readFileSync(join(plugin, `dist/plugin/src/executors/${executor}/schema.json`), 'utf8'));
  const entries = flags.map((flag) => {
    const [, name, text] = /^--([\w-]+)(?:=(.*))?$/s.exec(flag);
    const value = text === undefined ? true : text === 'false' ? false : String(Number(text)) === text ? +text : text;
    const key = name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
    if (!(key in schema.properties)) throw new Error(`Nx would refuse ${flag}, which the executor's schema lacks.`);
    return [key, value];
  });
  return Object.fromEntries(entries);
}

/** The graph is Nx's own. It is worked out once for all the workspaces that have the same manifests. */
function graphOf(ws) {
  const hash = createHash('sha1').update(JSON.stringify(manifestsIn(ws.root, '.')));
  const file = join(folder, `graph-${hash.digest('hex')}.json`);
  if (!existsSync(file)) {
    const data = mkdtempSync(join(folder, 'graph-'));
    const options = ws.options({ NX_WORKSPACE_DATA_DIRECTORY: data, NX_CACHE_DIRECTORY: join(data, 'cache') });
    execaSync(process.execPath, [join(template, 'node_modules/.bin/nx'), 'show', 'projects'], options);
    renameSync(join(data, 'project-graph.json'), file);
  }
  const { nodes, dependencies } = JSON.parse(readFileSync(file, 'utf8'));
  return { nodes, dependencies };
}

function manifestsIn(root, path) {
  return readdirSync(join(root, path), { withFileTypes: true }).flatMap((entry) => {
    const inner = join(path, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : manifestsIn(root, inner);
    const isManifest = /^((project|package|nx)\.json|\.nxignore)$/.test(entry.name);
    return isManifest ? [inner, readFileSync(join(root, inner), 'utf8')] : [];
  });
}
