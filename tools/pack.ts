import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** Builds the package and packs it into a folder, as it would be published. Returns the tarball's path. */
export async function pack(folder: string): Promise<string> {
  await execa('npm', ['pack', '--ignore-scripts=false', '--pack-destination', folder], {
    cwd: join(import.meta.dirname, '..'),
  });
  return join(folder, readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? '');
}
