import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Graph } from '#core';
import type { Git } from '#git';

/** The files whose `paths` are followed. */
export const aliasFiles = ['tsconfig.json', 'tsconfig.base.json'];

export interface Sources {
  /** It runs in the workspace root. */
  git: Git;
  /** Without it, the working files are read. */
  commit?: string;
  /** The text of one of `aliasFiles`. */
  read: (path: string) => string | undefined;
}

/**
 * Which file imports which path of the workspace, as the import spells it. Nx reads imports only where `@nx/js` is
 * installed, while tests and the spec check follow them anyway.
 */
export async function scanImports({ git, commit, read }: Sources, graph: Graph): Promise<[string, string][]> {
  const aliases = aliasesOf(read, graph);
  const options = ['--no-color', '--no-line-number', '--no-column', '--no-full-name', '-IEoz'];
  const pattern = `(from|import|require)[ (]*['"][^'" ]+`;
  const scripts = ['*.[jt]s', '*.[jt]sx', '*.[cm][jt]s', '*.vue', '*.svelte'];
  const where = commit ? [pattern, commit] : ['--untracked', pattern];
  const { stdout } = await git.try(['grep', ...options, ...where, '--', ...scripts]);
  return [...stdout.toString().matchAll(/^(.+)\0[^'"]*.(.+)$/gm)].flatMap(([, name = '', specifier = '']) => {
    const file = commit ? name.slice(commit.length + 1) : name;
    const path = specifier.startsWith('.') ? posix.join(file, '..', specifier) : resolveAlias(aliases, specifier);
    return path === undefined ? [] : [[file, path]];
  });
}

/** Package names and the workspace's `paths`, without their `/*`. */
function aliasesOf(read: Sources['read'], graph: Graph): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const { packageName, root } of graph.values()) if (packageName) aliases.set(packageName, root);
  for (const { name, baseUrl, target } of aliasFiles.flatMap((file) => pathAliasesIn(read(file) ?? '')))
    aliases.set(name.replace(/\/\*$/, ''), posix.join(baseUrl, target.replace(/\*.*/, '')));
  return aliases;
}

/** The `paths` of a tsconfig, each with its first target. An agent may have left anything there, which is for the gates to find. */
export function pathAliasesIn(tsconfig: string): { name: string; baseUrl: string; target: string }[] {
  const config = parse(tsconfig) as { compilerOptions?: { baseUrl?: unknown; paths?: object } } | null | undefined;
  const { baseUrl = '.', paths } = config?.compilerOptions ?? {};
  return Object.entries(paths ?? {}).map(([name, targets]: [string, unknown]) => ({
    name,
    baseUrl: String(baseUrl),
    target: String([targets].flat()[0]),
  }));
}

function resolveAlias(aliases: Map<string, string>, specifier: string): string | undefined {
  for (let name = specifier; name !== '.' && name !== '/'; name = posix.dirname(name)) {
    const target = aliases.get(name);
    if (target !== undefined) return posix.join(target, specifier.slice(name.length));
  }
  return undefined;
}
