import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { Git } from '#light/git';
import type { Graph } from '#light/loop';
import type { Files } from './files.js';

/**
 * For each project's root, the roots of those that it depends on. Nx reads imports only where `@nx/js` is installed,
 * while tests and the spec check follow them anyway.
 */
export async function dependenciesByRoot(files: Files, graph: Graph): Promise<Map<string, Set<string>>> {
  const edges = new Map(
    [...graph.values()].map(({ root, dependencies }) => [
      root,
      new Set(dependencies.flatMap(({ project }) => graph.get(project)?.root ?? [])),
    ]),
  );
  const aliases = aliasesOf(files, graph);
  const pattern = `(from|import|require)[ (]*['"][^'" ]+`;
  const search = ['grep', '--untracked', '--no-color', '--no-line-number', '--no-column', '--no-full-name', '-IEoz'];
  const { stdout } = await new Git(files.root).try([...search, pattern, '--', '*.[jt]s', '*.[jt]sx', '*.[cm][jt]s']);
  for (const [, file = '', specifier = ''] of stdout.toString().matchAll(/^(.+)\0[^'"]*.(.+)$/gm)) {
    const path = specifier.startsWith('.') ? posix.join(file, '..', specifier) : resolveAlias(aliases, specifier);
    if (path !== undefined) edges.get(files.homeOf(file))?.add(files.homeOf(path));
  }
  return edges;
}

/** Package names and the workspace's `paths`, without their `/*`. */
function aliasesOf(files: Files, graph: Graph): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const { packageName, root } of graph.values()) if (packageName) aliases.set(packageName, root);
  for (const name of ['tsconfig.json', 'tsconfig.base.json']) {
    const config = parse(files.read(name) ?? '') as { compilerOptions?: { baseUrl?: string; paths?: object } } | null;
    const { baseUrl = '.', paths = {} } = config?.compilerOptions ?? {};
    for (const [alias, [target = '']] of Object.entries(paths as Record<string, string[]>))
      aliases.set(alias.replace(/\/\*$/, ''), posix.join(baseUrl, target.replace(/\*.*/, '')));
  }
  return aliases;
}

function resolveAlias(aliases: Map<string, string>, specifier: string): string | undefined {
  for (let name = specifier; name !== '.' && name !== '/'; name = posix.dirname(name)) {
    const target = aliases.get(name);
    if (target !== undefined) return posix.join(target, specifier.slice(name.length));
  }
  return undefined;
}
