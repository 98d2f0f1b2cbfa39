import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaNode } from 'execa';
import { acquireLock } from '#git';
import type { CodeModel } from '../../model.js';
import type { Wanted } from '../source.js';
import { typescript } from './index.js';

export interface TestWorkspace {
  root: string;
  write: (files: Record<string, string>) => void;
  /** Makes a symbolic link to a folder of the workspace, as a package manager does. */
  link: (path: string, target: string) => void;
  /** Reads every scanned declaration in one batch. The keys are names, with `#2` after a second of the same name. */
  read: (paths?: Record<string, string[]>) => Promise<Record<string, CodeModel | undefined>>;
  remove: () => void;
}

const repository = join(import.meta.dirname, '../../../../..');
const libraries = join(repository, 'test/libraries');

/** With `libraries`, everything in test/libraries/package.json can be imported. */
export async function createWorkspace(
  files: Record<string, string>,
  options: { libraries?: boolean } = {},
): Promise<TestWorkspace> {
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
    read: (paths = {}) => readEverything(root, [...written], paths),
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

async function readEverything(
  root: string,
  all: string[],
  paths: Record<string, string[]>,
): ReturnType<TestWorkspace['read']> {
  const files = all.filter((file) => typescript.handles(file) && !/(^|\/)(node_modules|dist)\//.test(file));
  const wanted = files.flatMap((file): Wanted[] => {
    const text = readFileSync(join(root, file), 'utf8');
    const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
    return typescript.scan(text).map(({ name, offset }) => ({ name, file, line: lineAt(offset), path: paths[name] }));
  });
  const models = await typescript.read({ root, wanted, files });
  return Object.fromEntries(
    wanted.map(({ name }, at) => {
      const earlier = wanted.slice(0, at).filter((other) => other.name === name).length;
      return [earlier === 0 ? name : `${name}#${earlier + 1}`, models[at]];
    }),
  );
}
