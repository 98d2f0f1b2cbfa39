import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

/**
 * What a command and all its descendants may touch. Everything can be read and nothing written, unless a list says
 * otherwise. A path stands for all below it, the longest path wins, and of equal ones the most generous.
 */
export interface SandboxPolicy {
  write: string[];
  /** Exceptions from `hide`. */
  read: string[];
  /** Neither read nor written. */
  hide: string[];
  /** A lasting folder that takes the place of the user's caches, and may be written. */
  caches?: string;
}

export type Access = 'hide' | 'read' | 'write';

export interface Rule {
  path: string;
  access: Access;
}

/** The paths at which the access changes, with links resolved, parents first. Those that do not exist are left out. */
export function rulesOf(policy: SandboxPolicy): Rule[] {
  const asked = new Map<string, Access>([[sep, 'read']]);
  for (const access of ['hide', 'read', 'write'] as const)
    for (const path of policy[access].flatMap((one) => realPathOf(one) ?? [])) asked.set(path, access);
  const rules: Rule[] = [];
  for (const [path, access] of [...asked].sort(([a], [b]) => a.length - b.length)) {
    const above = accessTo(rules, path);
    if (access !== above && !(access === 'read' && above === 'write')) rules.push({ path, access });
  }
  return rules;
}

export function accessTo(rules: Rule[], path: string): Access | undefined {
  return rules.findLast((rule) => isWithin(rule.path, path))?.access;
}

/** Whether a path is this folder or lies below it, by their names alone. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function realPathOf(path: string): string | undefined {
  try {
    // Most paths of a policy do not exist, and an exception for each is slow.
    return existsSync(path) ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}
