import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { backlogFileNames } from '#backlog';
import { createNodesV2 } from './plugin.js';

test('Nx shows the plugin every kind of backlog', () => {
  const isWatched = picomatch(createNodesV2[0], { dot: true });
  expect(backlogFileNames.filter((name) => !isWatched(`apps/app/${name.replace('*', 'cart')}`))).toEqual([]);
});
