// Every Node process of a layer loads this, so each hook only waits for its runner and does nothing else.
const { takeOut } = require('./variables.cjs');

// A worker thread loads it too, and finds the variable gone. Playwright's must stay until a runner starts.
if (takeOut(process.env, 'NODE_OPTIONS')) {
  takeOut(process.env, 'PYTHONPATH');
  for (const hook of [
    './child-processes.cjs',
    './runners/node-test.cjs',
    './runners/vitest.cjs',
    './runners/jest.cjs',
  ]) {
    try {
      require(hook);
    } catch {
      // Where a hook does not fit, there are no results, and the exit code counts.
    }
  }
}
