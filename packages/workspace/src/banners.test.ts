import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutBanners } from './banners.js';

const require = createRequire(import.meta.url);
const { formatReport } = require(
  join(dirname(require.resolve('nx/package.json')), 'dist/src/tasks-runner/life-cycles/performance-report.js'),
);

const failure = 'FAIL cart.test.ts\n  Cache: expected 2, got 3\n    at total (cart.ts:4)';
const run = { criticalPathTaskCount: 1, recoverableByParallel: 0, recoverableByMachines: 0, cacheableCount: 0 };

test.each([
  ['a short run', { runDuration: 900, criticalPathTop: [] }, 'Cache:'],
  ['one piece of advice', { runDuration: 40_000, criticalPathTop: [] }, 'Recommendation:'],
  ['several', { runDuration: 40_000, criticalPathTop: [{ id: 'app:test', duration: 39_000 }] }, 'Recommendations:'],
])("Nx's own summary with %s is left out, and the failure stays", (_, more, part) => {
  const summary = formatReport({ ...run, ...more, criticalPathDuration: more.runDuration, cacheSkipped: true });
  expect(summary).toContain(part);
  expect(withoutBanners(`${failure}\n\n${summary}\n\nThe end`)).toBe(`${failure}\n\nThe end`);
});

test('the notice about ts-node is left out each time', () => {
  const notice =
    '\n NX  Falling back to ts-node for local typescript execution. This may be a little slower.\n- To fix this, ensure @swc-node/register and @swc/core have been installed\n\n';
  expect(withoutBanners(notice + notice + failure)).toBe(failure);
});
