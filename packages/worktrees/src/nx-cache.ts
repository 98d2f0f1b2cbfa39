import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Settings, writeWhole } from '#config';
import { removeFolder, type Worktree } from '#git';
import { allLayers, type Session } from '#project';
import { copyPlainly } from './outputs.js';
import type { Site } from './site.js';

const mostBytes = 500 * 1024 * 1024;

/** All that a worktree's programs are given by a project's settings. */
function grantsOf({ env, sandbox }: Settings, { copies }: Site<Worktree>): string[] {
  const paths = sandbox ? [...sandbox.read, ...sandbox.write] : ['/'];
  return [
    ...copies.map((one) => `copy ${one}`),
    ...env.map((one) => `env ${one}`),
    ...paths.map((one) => `path ${one}`),
  ];
}

function grantsSoFar({ worktree }: Site<Worktree>): string[] {
  return existsSync(`${worktree.root}.grants`)
    ? (JSON.parse(readFileSync(`${worktree.root}.grants`, 'utf8')) as string[])
    : [];
}

/** A build may hold what it has read, and the gates' cache outlives a run and serves all projects. So this list only grows. */
export function noteGrants(session: Session, gates: Site<Worktree>): void {
  const { settings } = session.project;
  const variables = allLayers(session).flatMap(({ env }) => Object.keys(env).map((name) => `layer's ${name}`));
  const all = [
    ...grantsSoFar(gates),
    ...grantsOf(settings, gates),
    ...variables,
    ...(settings.services.up ? ['services'] : []),
  ];
  writeWhole(`${gates.worktree.root}.grants`, JSON.stringify([...new Set(all)]));
}

export function dropCache({ place: { env } }: Site<Worktree>): void {
  for (const folder of [env.NX_CACHE_DIRECTORY, env.NX_WORKSPACE_DATA_DIRECTORY]) if (folder) removeFolder(folder);
}

/**
 * Copies the gates' Nx cache for an agent that is given all that the gates ever were. Nothing goes back. The caller holds
 * the merge lock, and calls the result once the agent's worktree is reset.
 */
export function seedCache(settings: Settings, gates: Site<Worktree>, agent: Site<Worktree>): () => void {
  const folder = `${agent.worktree.root}.seed`;
  const { NX_CACHE_DIRECTORY: cache = '', NX_WORKSPACE_DATA_DIRECTORY: data = '' } = gates.place.env;
  const granted = grantsOf(settings, agent);
  removeFolder(folder);
  if (grantsSoFar(gates).some((grant) => !granted.includes(grant))) return () => {};
  try {
    if (![cache, data].every((path) => lstatSync(path).isDirectory())) return () => {};
    if (!holdsOutputs(cache) || sizeOf(cache) > mostBytes) return () => {};
    copyPlainly(cache, join(folder, 'cache'));
    // Nx finds an entry only through its database.
    for (const name of readdirSync(data).filter((one) => /\.db(-wal)?$/.test(one)))
      copyPlainly(join(data, name), join(folder, 'data', name));
  } catch {
    // There is no cache yet, or a test has spoilt it. The agent then builds for itself.
    return () => {};
  }
  return () => {
    const { env, cwd } = agent.place;
    const moves = { cache: env.NX_CACHE_DIRECTORY, data: env.NX_WORKSPACE_DATA_DIRECTORY };
    for (const [name, path = ''] of Object.entries(moves).filter(([one]) => existsSync(join(folder, one)))) {
      const to = agent.worktree.file(relative(cwd, path));
      removeFolder(to);
      mkdirSync(dirname(to), { recursive: true });
      renameSync(join(folder, name), to);
    }
  };
}

function holdsOutputs(cache: string): boolean {
  return readdirSync(cache).some((name) => /^\d+$/.test(name));
}

/** It stops counting beyond the limit. */
function sizeOf(folder: string): number {
  let bytes = 0;
  const queue = [folder];
  for (let path = queue.pop(); path !== undefined && bytes <= mostBytes; path = queue.pop()) {
    const stats = lstatSync(path);
    bytes += Math.max(stats.size, 4096);
    if (stats.isDirectory()) for (const name of readdirSync(path)) queue.push(join(path, name));
  }
  return bytes;
}
