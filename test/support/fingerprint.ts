import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** The content of every file and link at or under these paths of a sandbox's workspace. Tools' caches are left out. */
export function fingerprint(sandbox, ...paths) {
  const found = {};
  for (const path of paths) {
    if (path.endsWith('node_modules/.cache')) continue;
    const file = join(sandbox.root, path);
    const stats = lstatSync(file);
    if (stats.isDirectory()) paths.push(...readdirSync(file).map((name) => join(path, name)));
    else if (stats.isSymbolicLink()) found[path] = readlinkSync(file);
    else found[path] = createHash('sha1').update(readFileSync(file)).digest('hex');
  }
  return found;
}
