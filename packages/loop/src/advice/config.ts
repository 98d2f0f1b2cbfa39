import { configFileNames, type RalphConfig } from '#config';
import type { Worker } from '../worker.js';

// The keys that decide a check. The others, such as `agent` and `hooks`, may hold keys and code.
const keys = new Set([
  ...['verify', 'quarantine', 'tdd', 'finalProof', 'qa', 'services', 'limits', 'commit'],
  ...['env', 'sandbox', 'worktree', 'backlog', 'learnings', 'context', 'models'],
]);

/**
 * The controller's config, as far as an agent may know it. In the agent's worktree the file could be missing or changed,
 * and would see other variables. `withheld` names the variables whose values are left out.
 */
export async function configForAgent(
  { config, inputs }: Pick<Worker, 'config' | 'inputs'>,
  commit: string,
): Promise<{ config: RalphConfig; withheld: string[] }> {
  return withoutPrivateParts(config, [...(await inputs.texts(commit, configFileNames)).values()].join('\n'));
}

/** A layer's `env` is for that layer alone, so only those values stay that the committed config spells out. */
export function withoutPrivateParts(config: RalphConfig, source: string): { config: RalphConfig; withheld: string[] } {
  const withheld = new Set<string>();
  const withPublicEnv = (key: string, value: unknown): unknown => {
    if (key !== 'env' || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const entries = Object.entries(value as Record<string, string>);
    for (const [name, text] of entries) if (!source.includes(text)) withheld.add(name);
    return Object.fromEntries(entries.filter(([, text]) => source.includes(text)));
  };
  const reduced = (section: object = {}): object => {
    const kept = Object.fromEntries(Object.entries(section).filter(([key]) => keys.has(key)));
    return JSON.parse(JSON.stringify(kept, withPublicEnv)) as object;
  };
  const projects = Object.entries(config.projects ?? {}).map(([name, own]) => [name, reduced(own)] as const);
  return { config: { ...reduced(config), projects: Object.fromEntries(projects) }, withheld: [...withheld] };
}
