import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { decodeLossy } from './text.js';

export const configFileNames = ['ts', 'mts', 'js', 'mjs', 'cjs', 'cts'].map((ending) => `ralph.config.${ending}`);

/** Only a coder's worktree has this file. It tells `ralph-verify --attempt` what to check. */
export const attemptPath = '.nx-ralph/attempt.json';

export function findConfigFile(workspaceRoot: string): string | undefined {
  return configFileNames.find((name) => existsSync(join(workspaceRoot, name)));
}

const endings = ['', '.ts', '.mts', '.cts', '.js', '.mjs', '.cjs', '.json', '/index.ts', '/index.js'];

const importOfTypes = /\bimport\s+type\s*(\{[^}]*\}|\*\s*as\s+\w+|\s\w+)\s*from\s*['"][^'"]*['"]/g;

/** The config file, then the files that it imports. */
export function configFiles(workspaceRoot: string): string[] {
  return withImports(workspaceRoot, [findConfigFile(workspaceRoot) ?? []].flat());
}

/** Those of the paths that are files, then the workspace's files that they import, however indirectly. Paths start at its root. */
export function withImports(workspaceRoot: string, paths: string[]): string[] {
  const root = realpathSync(workspaceRoot);
  const files = new Set(paths.map((path) => join(root, path)).filter(isFile));
  for (const file of files) {
    const text = decodeLossy(readFileSync(file)).replace(importOfTypes, '');
    for (const [, specifier = ''] of text.matchAll(/\b(?:from|import|require)[\s(]*['"]([^'"\n]+)['"]/g)) {
      const imported = specifier === 'nx-ralph' ? undefined : resolveImport(file, specifier);
      if (imported?.startsWith(root + sep) && !imported.includes(`${sep}node_modules${sep}`, root.length))
        files.add(imported);
    }
  }
  return [...files].map((file) => relative(root, file).replaceAll(sep, '/'));
}

function resolveImport(from: string, specifier: string): string | undefined {
  if (!specifier.startsWith('.')) {
    try {
      return createRequire(from).resolve(specifier);
    } catch {
      return undefined;
    }
  }
  const path = resolve(dirname(from), specifier);
  return [...endings.map((ending) => path + ending), path.replace(/js$/, 'ts')].find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
