import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { removeFolder, type Worktree } from '#git';
import { copyPlainly } from './outputs.js';
import type { Site } from './site.js';

const mostBytes = 500 * 1024 * 1024;

/**
 * Copies the gates' Nx cache for an agent, whose builds then start warm. Nothing ever goes back. The caller holds the merge
 * lock, and calls the result once the agent's worktree is reset.
 */
export function seedCache(gates: Site<Worktree>, agent: Site<Worktree>): () => void {
  const folder = `${agent.worktree.root}.seed`;
  const { NX_CACHE_DIRECTORY: cache = '', NX_WORKSPACE_DATA_DIRECTORY: data = '' } = gates.place.env;
  // A build may hold what it has read.
  const hasSecrets = gates.copies.some((path) => !agent.copies.includes(path));
  removeFolder(folder);
  try {
    if (hasSecrets || ![cache, data].every((path) => lstatSync(path).isDirectory())) return () => {};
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
