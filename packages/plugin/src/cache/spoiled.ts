import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The digests of files that changed while a target ran. Nx has stored that result, and it must not be asked for again. */
export function readSpoiled(root: string): string[] {
  return existsSync(fileIn(root)) ? readFileSync(fileIn(root), 'utf8').split('\n') : [];
}

export function spoil(root: string, files: string): void {
  mkdirSync(nxDataFolder(root), { recursive: true });
  appendFileSync(fileIn(root), `${files}\n`);
}

export function nxDataFolder(root: string): string {
  const { NX_WORKSPACE_DATA_DIRECTORY: folder, NX_PROJECT_GRAPH_CACHE_DIRECTORY: formerly } = process.env;
  return resolve(root, folder ?? formerly ?? '.nx/workspace-data');
}

/** `nx reset` removes it together with the cache. */
function fileIn(root: string): string {
  return join(nxDataFolder(root), 'nx-ralph-spoiled');
}
