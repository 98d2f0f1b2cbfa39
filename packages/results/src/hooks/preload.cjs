// Every Node process of a layer loads this, so each hook only waits for its runner and does nothing else.
const hooks = ['./child-processes.cjs', './runners/node-test.cjs', './runners/vitest.cjs', './runners/jest.cjs'];

try {
  const { takeOut } = require('./variables.cjs');
  // A worker thread loads this too, and finds the variable gone.
  if (takeOut(process.env, 'NODE_OPTIONS')) {
    takeOut(process.env, 'PYTHONPATH');
    if (!/playwright/.test(String(process.argv[1]))) takeOut(process.env, 'PW_TEST_REPORTER');
    for (const hook of hooks) require(hook);
  }
} catch {
  // In a Node that the hooks do not fit there are no results, and the exit code counts.
}
