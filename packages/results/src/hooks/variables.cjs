// The variables that load the hooks. A Node process takes them out at its start and gives them back to its children.
// So Nx hashes the user's own values, and a .env file can still set them.
const { delimiter, join } = require('node:path');

/** @typedef {Record<string, string | undefined>} Environment */

/** @param {string} folder */
function variablesOf(folder) {
  return [
    // https://nodejs.org/api/cli.html#node_optionsoptions
    { name: 'NODE_OPTIONS', value: `--require ${JSON.stringify(join(folder, 'preload.cjs'))}`, separator: ' ' },
    { name: 'PYTHONPATH', value: join(folder, 'runners', 'pytest'), separator: delimiter },
    // It holds one reporter, so the user's own stays.
    { name: 'PW_TEST_REPORTER', value: join(folder, 'runners', 'playwright.cjs') },
  ];
}

/**
 * Ours comes last, after Yarn's Plug'n'Play has replaced Node's resolution.
 * @param {Environment} env
 * @returns {Environment}
 */
function withHooks(env, folder = __dirname) {
  const added = { ...env };
  for (const { name, value, separator } of variablesOf(folder)) {
    const own = env[name];
    if (!own) added[name] = value;
    else if (separator && !String(own).includes(value)) added[name] = own + separator + value;
  }
  return added;
}

/**
 * Takes the hooks out of one variable or of all, and says whether there were any.
 * @param {Environment} env
 * @param {string} [only]
 */
function takeOut(env, only) {
  let wasThere = false;
  for (const { name, value, separator = '' } of variablesOf(__dirname)) {
    const own = env[name];
    if (!own?.includes(value) || (only && name !== only)) continue;
    wasThere = true;
    const rest = own
      .replaceAll(separator + value, '')
      .replaceAll(value + separator, '')
      .replaceAll(value, '');
    if (rest) env[name] = rest;
    else delete env[name];
  }
  return wasThere;
}

/**
 * `NODE_OPTIONS=--flag jest` would drop the hooks, so they are put in front of the value. An assignment is left alone
 * once the script has had a sign after which it might be mere text.
 * @param {string} script
 */
function scriptWithHooks(script, folder = __dirname) {
  if (process.platform === 'win32' || folder.includes("'")) return script;
  const word = String.raw`(?:[^\s'"\\\x60#<(;&|]|'[^']*'|"[^"\\\x60(]*")`;
  const before = String.raw`^(?:(?:${word}|[\s;&|])*[;&|\n])?\s*(?:(?:export|env)\s+)?(?:\w+=${word}*\s+)*`;
  return variablesOf(folder).reduce((text, { name, value, separator }) => {
    const isAssignment = (/** @type {number} */ index) => new RegExp(`${before}$`).test(text.slice(0, index));
    // A shell expands `~` only after a colon that is not quoted.
    const added = separator === ':' ? `'${value}':` : `'${value}${separator}'`;
    const hooked = text.replace(new RegExp(String.raw`\b${name}=(?=[^\s;&|])(?!''|"")`, 'g'), (start, index) =>
      separator && isAssignment(index) ? start + added : start,
    );
    // A default such as `${PYTHONPATH:-src}` must not find the hooks in the place of a value.
    const hasDefault = new RegExp(String.raw`\$\{${name}:?[-=]`).test(text);
    return hasDefault ? `if [ "$${name}" = '${value}' ]; then unset ${name}; fi; ${hooked}` : hooked;
  }, script);
}

/**
 * Node's permission model refuses to read the hooks, and a packaged Electron refuses the option:
 * https://www.electronjs.org/docs/latest/api/environment-variables#node_options
 * @param {string} commandLine
 */
function canLoadHooks(commandLine) {
  return !/--(experimental-)?permission(\s|$)|[\\/](Cypress|[Ee]lectron)(\.exe)?(\s+-|$)/.test(commandLine);
}

module.exports = { canLoadHooks, scriptWithHooks, takeOut, withHooks };
