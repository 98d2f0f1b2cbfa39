// Gives the hooks to the processes that this one starts, whatever it has made of their environment.
const childProcess = require('node:child_process');
const { existsSync } = require('node:fs');
const { isRunning, taskOf } = require('./record.cjs');
const { canLoadHooks, scriptWithHooks, withHooks } = require('./variables.cjs');

/**
 * What a runner starts belongs to its tests. A daemon may outlive the layer, and so the hooks.
 * @param {unknown[]} words
 */
function getsHooks(words) {
  return !isRunning() && canLoadHooks(words.join(' ')) && existsSync(__filename);
}

/** @param {Record<string, string | undefined>} env */
function environmentFor(env) {
  const task = taskOf({ ...process.env, ...env });
  return { ...withHooks(env), ...(task && { RALPH_RESULTS_TASK: task }) };
}

/** @param {string[]} words */
function withScript(words) {
  const isScript = (/** @type {number} */ index) => words[index - 1] === '-c' && /sh$/.test(words[0] ?? '');
  return words.map((word, index) => (isScript(index) && typeof word === 'string' ? scriptWithHooks(word) : word));
}

// spawn, exec, execFile and fork all end here: https://github.com/nodejs/node/blob/v22.x/lib/internal/child_process.js
const prototype = /** @type {any} */ (childProcess.ChildProcess.prototype);
const { spawn } = prototype;
prototype.spawn = function (/** @type {{ args?: string[], envPairs?: string[] }} */ options) {
  if (!options?.args || !options.envPairs || !getsHooks(options.args)) return spawn.call(this, options);
  const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/(?<!^)=(.*)/s)));
  const envPairs = Object.entries(environmentFor(env)).map(([name, value]) => `${name}=${value}`);
  return spawn.call(this, Object.assign(options, { args: withScript(options.args), envPairs }));
};

for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
  const functions = /** @type {any} */ (childProcess);
  const original = functions[name];
  functions[name] = function (/** @type {string} */ file, /** @type {any[]} */ ...rest) {
    const args = Array.isArray(rest[0]) ? rest[0] : [];
    if (typeof file !== 'string' || !getsHooks([file, ...args])) return original.call(this, file, ...rest);
    const given = rest.find((one) => one && typeof one === 'object' && !Array.isArray(one)) ?? {};
    /** @type {Record<string, string | undefined>} */
    const env = {};
    // Node passes inherited properties on too.
    for (const key in given.env || process.env) env[key] = (given.env || process.env)[key];
    const options = { ...given, env: environmentFor(env) };
    if (name === 'execSync') return original.call(this, scriptWithHooks(file), options);
    const command = given.shell ? scriptWithHooks(file) : file;
    return original.call(this, command, withScript([file, ...args]).slice(1), options);
  };
}
