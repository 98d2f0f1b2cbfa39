import { posix } from 'node:path';
import { isKnownLibrary } from './libraries.js';

/** Finds the path, without `.py` or `/__init__.py`, of the module or package that an import in a file names. */
export type Locate = (module: string, from: string) => string | undefined;

/** `sys.path` is not known, so any folder in scope that is no package itself may be on it. */
export function locator(files: ReadonlySet<string>): Locate {
  const paths = new Set<string>();
  for (const file of files) {
    for (let path = file.replace(/\.py$/, ''); path !== '.' && !paths.has(path); path = posix.dirname(path))
      paths.add(path);
  }
  const byName = new Map<string, string[]>();
  for (const path of paths) byName.set(posix.basename(path), [...(byName.get(posix.basename(path)) ?? []), path]);

  return (module, from) => {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const steps = module.slice(dots).split('.');
    if (dots > 0) {
      const path = posix.join(from, '../'.repeat(dots), ...steps).replace(/\/$/, '');
      return path === '.' || paths.has(path) ? path : undefined;
    }
    if (isKnownLibrary(steps[0] ?? '')) return undefined;
    const tail = steps.join('/');
    const [best, second] = (byName.get(steps.at(-1) ?? '') ?? [])
      .filter((path) => `/${path}`.endsWith(`/${tail}`) && `${path}.py` !== from)
      .map((path) => ({ path, root: path.slice(0, -tail.length) }))
      .filter(({ root }) => from.startsWith(root) || !files.has(`${root}__init__.py`))
      .map(({ path, root }) => ({ path, rank: rank(root, from, files) }))
      .sort((a, b) => b.rank - a.rank);
    return best?.rank === second?.rank ? undefined : best?.path;
  };
}

/** The nearest root wins, and a folder with an `__init__.py` is a root only for want of another. */
function rank(root: string, from: string, files: ReadonlySet<string>): number {
  const steps = from.split('/');
  const shared = root.split('/').findIndex((step, index) => step !== steps[index]);
  return shared + (from.startsWith(root) ? 0.5 : 0) - (files.has(`${root}__init__.py`) ? steps.length : 0);
}
