import { posix } from 'node:path';
import { isRecord, parseJson, recordAt, valueAt } from '../json.js';
import { isJavaScript } from '../paths.js';
import { isFixture } from '../tests/names.js';

/** A setting that decides which file an import gets. */
export interface Alias {
  name: string;
  /** From the workspace root. It may name a folder, or lack its extension. */
  target: string;
}

export const mayHoldAliases = (path: string): boolean =>
  /^(package\.json|[jt]sconfig[\w.-]*\.json|(vite|vitest|jest)[\w.-]*\.([cm]?[jt]s|json))$/.test(
    posix.basename(path),
  ) && !isFixture(path);

export async function readAliases(path: string, text: string | undefined): Promise<Alias[]> {
  if (text === undefined) return [];
  const pairs = isJavaScript(path) ? await aliasesInCode(path, text) : aliasesInJson(parseJson(text));
  return pairs.map(([name, target]) => ({
    name,
    target: posix.join(posix.dirname(path), target.replace(/^(<rootDir>|(file|link|portal):)|\/?(\*|\$\d).*/g, '')),
  }));
}

async function aliasesInCode(path: string, text: string): Promise<[string, string][]> {
  return /\b(alias|moduleNameMapper)\b/.test(text)
    ? (await import('../syntax/index.js')).aliasesIn({ path, text })
    : [];
}

function aliasesInJson(json: unknown): [string, string][] {
  const entries = (...path: string[]): [string, string][] =>
    Object.entries(recordAt(json, ...path)).flatMap(([name, value]) =>
      leavesOf(value).map((target): [string, string] => [name, target]),
    );
  const base = leavesOf(valueAt(json, 'compilerOptions', 'baseUrl'))[0] ?? '.';
  const own = leavesOf(valueAt(json, 'name'))[0] ?? '.';
  const exported = entries('exports').filter(([name]) => name.startsWith('.'));
  const main = exported.length > 0 ? [] : leavesOf(valueAt(json, 'exports') ?? valueAt(json, 'main'));
  return [
    ...entries('compilerOptions', 'paths').map(([name, target]): [string, string] => [name, `${base}/${target}`]),
    ...entries('imports'),
    ...entries('moduleNameMapper'),
    ...entries('jest', 'moduleNameMapper'),
    ...exported.map(([name, target]): [string, string] => [posix.join(own, name), target]),
    ...main.map((target): [string, string] => [own, target]),
    ...['dependencies', 'devDependencies', 'overrides', 'resolutions']
      .flatMap((key) => entries(key))
      .filter(([, target]) => /^(file|link|portal):/.test(target)),
  ];
}

function leavesOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(leavesOf) : [];
}
