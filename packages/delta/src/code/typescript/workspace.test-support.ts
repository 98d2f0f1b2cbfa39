import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaNode } from 'execa';
import { acquireLock } from '#git';
import type { CodeModel, Declaration } from '../../model.js';
import { Catalog } from '../catalog.js';
import { typescript } from './index.js';

export type Texts = Record<string, string | Buffer>;

export interface TestWorkspace {
  root: string;
  write: (files: Texts) => void;
  /** Makes a symbolic link to a folder of the workspace, as a package manager does. */
  link: (path: string, target: string) => void;
  /** Reads the scanned declarations that `choose` gives a path for, in one batch. A file whose name has `unlisted` in it is outside the scope. */
  read: (choose?: (declaration: Declaration) => string[] | undefined) => Promise<Read[]>;
  remove: () => void;
}

export type Read = Declaration & { model: CodeModel | undefined };

const repository = join(import.meta.dirname, '../../../../..');
const libraries = join(repository, 'test/libraries');

/** With `libraries`, everything in test/libraries/package.json can be imported. */
export async function createWorkspace(files: Texts, options: { libraries?: boolean } = {}): Promise<TestWorkspace> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ralph-models-')));
  const written = new Set<string>();
  const place = (path: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const write: TestWorkspace['write'] = (more) => {
    for (const [file, text] of Object.entries(more)) {
      writeFileSync(place(file), text);
      written.add(file);
    }
  };
  if (options.libraries) {
    await (installation ??= install());
    // One link each, so that what a test writes into node_modules stays in its workspace.
    for (const name of installedNames()) {
      symlinkSync(join(libraries, 'node_modules', name), place(`node_modules/${name}`), 'junction');
    }
  }
  write(files);
  return {
    root,
    write,
    link: (path, target) => symlinkSync(join(root, target), place(path), 'junction'),
    read: (choose = () => []) => readChosen(root, [...written], choose),
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}

let installation: Promise<void> | undefined;

/** Test files run in processes of their own, and two installs into one folder would ruin both. */
async function install(): Promise<void> {
  const state = join(repository, 'node_modules/.cache/test-libraries');
  const lock = await acquireLock(state, String(process.pid), AbortSignal.timeout(600_000), () => undefined);
  try {
    await execaNode(join(repository, 'tools/install.mjs'), [libraries]);
  } finally {
    lock.release();
  }
}

function installedNames(): string[] {
  return readdirSync(join(libraries, 'node_modules')).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(libraries, 'node_modules', name)).map((inner) => `${name}/${inner}`) : name,
  );
}

async function readChosen(
  root: string,
  all: string[],
  choose: (declaration: Declaration) => string[] | undefined,
): Promise<Read[]> {
  const files = all.filter((file) => typescript.handles(file) && !/(^|\/)(node_modules|dist)\/|unlisted/.test(file));
  const catalog = new Catalog({ root, tiers: [files] });
  const wanted = catalog
    .find(files, (_, scan) => scan())
    .map((found) => ({ ...found, path: choose(found) }))
    .filter(({ path }) => path);
  await catalog.read(wanted);
  return wanted.map((one) => ({ ...one, model: catalog.models([one])[0] }));
}
