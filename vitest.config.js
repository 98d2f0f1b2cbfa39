import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const resolve = {
  alias: [{ find: /^#(\w+)$/, replacement: fileURLToPath(new URL('packages/$1/src/index.ts', import.meta.url)) }],
};

const globalSetup = 'test/support/global-setup.ts';

// These limits only catch a hang. No test measures time.
const limits = { testTimeout: 600_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    // Tests also wait, for the network and for processes to end, and one more worker fills those gaps.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { resolve, test: { name: 'unit', include: ['packages/**/*.test.ts', 'tools/**/*.test.ts'], ...limits } },
      { resolve, test: { name: 'e2e', include: ['test/**/*.test.ts'], globalSetup, ...limits } },
      { resolve, test: { name: 'corpus', include: ['test/**/*.corpus.ts'], ...limits } },
      { resolve, test: { name: 'soak', include: ['test/**/*.soak.ts'], globalSetup, testTimeout: 0 } },
      {
        resolve,
        test: { name: 'bench', include: ['test/**/*.bench.ts'], globalSetup, fileParallelism: false, testTimeout: 0 },
      },
    ],
  },
});
