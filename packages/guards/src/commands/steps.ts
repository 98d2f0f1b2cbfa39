import { posix } from 'node:path';
import type { Comparison } from '../comparison.js';
import { parseJson, valueAt } from '../json.js';
import { findReach } from './reach.js';

// What `docker compose` reads unasked.
const composeFiles = ['', 'docker-'].flatMap((prefix) =>
  ['yml', 'yaml', 'override.yml', 'override.yaml'].map((ending) => `${prefix}compose.${ending}`),
);

/**
 * What says which steps these commands take: the scripts, Makefiles and Compose files that they reach, and each package.json
 * in which the attempt has changed a script that they reach. It follows the new files, where a first change still shows.
 */
export async function filesOfSteps({ before, after, changes }: Comparison, commands: string[]): Promise<string[]> {
  const reach = await findReach(
    after,
    commands.map((command) => ({ command, cwd: '.' })),
  );
  const composed = reach.invocations.flatMap(({ program, args, cwd }) => {
    // An argument may be a whole command, as for `concurrently`.
    const words = [program, ...args].flatMap((word) => word.split(/[\s=]+/));
    const isCompose = words.some((word) => /\bcompose$/.test(word));
    return isCompose ? [...composeFiles, ...words].map((path) => posix.join(cwd, path)) : [];
  });
  const manifests = changes.flatMap(
    (change) => (/(^|\/)package\.json$/.test(change.after ?? '') && change.after) || [],
  );
  const altered: string[] = [];
  for (const path of reach.packageScripts.size > 0 ? manifests : []) {
    const names = [path, '*'].flatMap((key) => [...(reach.packageScripts.get(key) ?? [])]);
    const [old, now] = [parseJson(await before.read(path)), parseJson(await after.read(path))];
    if (names.some((name) => valueAt(old, 'scripts', name) !== valueAt(now, 'scripts', name))) altered.push(path);
  }
  return [...reach.files, ...reach.started, ...reach.makeGoals.keys(), ...composed, ...altered];
}
