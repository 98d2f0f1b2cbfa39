import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NxJsonConfiguration } from '@nx/devkit';
import { parse } from 'jsonc-parser';
import { makingGraph, readGraphFile, runNx } from './nx.js';
import type { Limits, Place, SyncSettings, Workspace } from './port.js';

export function syncSettings({ cwd }: Place): SyncSettings {
  const file = join(cwd, 'nx.json');
  const { sync } = (parse(existsSync(file) ? readFileSync(file, 'utf8') : '') ?? {}) as NxJsonConfiguration;
  return {
    globalGenerators: [sync?.globalGenerators ?? []].flat(),
    disabledTaskSyncGenerators: [sync?.disabledTaskSyncGenerators ?? []].flat(),
  };
}

export async function sync(place: Place, limits: Limits): ReturnType<Workspace['sync']> {
  const finished = await runNx(makingGraph(place), ['sync'], limits, '');
  return { finished, graphFile: readGraphFile(place) };
}
