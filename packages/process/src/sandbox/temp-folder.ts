import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { RalphError } from '#config';
import { isOwnFolder, prefixOf, removeTempFolder, tempRoot } from './temp-root.js';

export { removeTempFolder } from './temp-root.js';

/** A temp folder that no other command in the sandbox can see, and that is cleared up if the run is killed. */
export function makeTempFolder(runId: string): string {
  return mkdtempSync(join(ownTempRoot(), prefixOf(runId)));
}

/** A new name for a temp folder that several programs in one place share. `openTempFolder` makes it, in their own temp folder. */
export function nameTempFolder(runId: string, place: string): string {
  return `${prefixOf(runId)}${randomBytes(3).toString('hex')}.${createHash('sha256').update(place).digest('hex').slice(0, 6)}`;
}

/** Also removes the place's earlier ones, which are left where a CLI has a temp folder that the controller does not know. */
export function openTempFolder(name: string): string {
  const root = ownTempRoot();
  for (const other of readdirSync(root))
    if (other !== name && other.includes('.') && extname(other) === extname(name)) removeTempFolder(join(root, other));
  mkdirSync(join(root, name), { recursive: true });
  return join(root, name);
}

function ownTempRoot(): string {
  const root = tempRoot();
  mkdirSync(root, { recursive: true, mode: 0o700 });
  if (isOwnFolder(root)) return root;
  throw new RalphError(`${root} is not a folder of yours. Remove it, or set TMPDIR to another place.`);
}
