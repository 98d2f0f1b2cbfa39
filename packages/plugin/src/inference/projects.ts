import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';

export interface FoundProject {
  root: string;
  manifest: string;
  /** Reads the manifests, so it is asked only when the config names projects. */
  name: () => string;
}

interface Manifest {
  name?: string;
  nx?: { name?: string };
  workspaces?: string[] | { packages?: string[] };
  packages?: string[];
}

/** The folders that Nx itself takes for projects. Giving targets to any other would turn it into one. */
export async function findProjects(workspaceRoot: string, files: readonly string[]): Promise<FoundProject[]> {
  const read = (file: string): Manifest => {
    const path = join(workspaceRoot, file);
    return (
      (existsSync(path) && (parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, '')) as Manifest | undefined)) || {}
    );
  };
  const isMember = await workspaceMatcher(workspaceRoot, read);
  const manifests = new Map<string, string>();
  for (const file of files) {
    const root = posix.dirname(file);
    const isPackage =
      posix.basename(file) === 'package.json' &&
      !manifests.has(root) &&
      (isMember(file) || (root === '.' && read(file).nx));
    if (isPackage || posix.basename(file) === 'project.json') manifests.set(root, file);
  }
  return [...manifests].map(([root, manifest]) => ({
    root,
    manifest,
    name() {
      const packageJson = read(posix.join(root, 'package.json'));
      return (
        read(posix.join(root, 'project.json')).name ??
        packageJson.nx?.name ??
        packageJson.name ??
        posix.basename(root).toLowerCase()
      );
    },
  }));
}

async function workspaceMatcher(
  workspaceRoot: string,
  read: (file: string) => Manifest,
): Promise<(file: string) => boolean> {
  const { workspaces = [] } = read('package.json');
  const listed = [
    Array.isArray(workspaces) ? workspaces : workspaces.packages,
    await pnpmPackages(workspaceRoot),
    read('lerna.json').packages,
  ].flat();
  const globs = listed
    .filter((glob) => typeof glob === 'string')
    .map((glob) => posix.join(glob.replace(/^(!?)\.\//, '$1').replace(/(^|\/)package\.json$/, ''), 'package.json'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !glob.startsWith('!'));
  return picomatch(included.length === 0 && ignore.length > 0 ? ['**/package.json'] : included, { ignore });
}

async function pnpmPackages(workspaceRoot: string): Promise<string[] | undefined> {
  const file = join(workspaceRoot, 'pnpm-workspace.yaml');
  if (!existsSync(file)) return undefined;
  const { parseDocument } = await import('yaml');
  return (parseDocument(readFileSync(file, 'utf8')).toJS() as Manifest | null)?.packages;
}
