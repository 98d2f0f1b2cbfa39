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
  { config, inputs, supervisor }: Pick<Worker, 'config' | 'inputs' | 'supervisor'>,
  commit: string,
): Promise<{ config: RalphConfig; withheld: string[] }> {
  const source = [...(await inputs.texts(commit, configFileNames)).values()].join('\n');
  return withoutPrivateParts(config, source, supervisor.mask.onlyLong);
}

/** What the committed config spells out is public. Any other part of a layer's `env`, a service or live QA may be a secret. */
export function withoutPrivateParts(
  config: RalphConfig,
  source: string,
  mask = (text: string): string => text,
): { config: RalphConfig; withheld: string[] } {
  const withheld = new Set<string>();
  const withPublicWords = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(/\S+/g, (word) => (source.includes(word) ? word : '***')) : value;
  const withPublicValues = (key: string, value: unknown): unknown => {
    if (typeof value === 'string') return source.includes(value) ? value : mask(value);
    if (key === 'services' || key === 'qa')
      return JSON.parse(JSON.stringify(value ?? null, withPublicWords)) ?? undefined;
    if (key !== 'env' || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const entries = Object.entries(value as Record<string, string>);
    for (const [name, text] of entries) if (!source.includes(text)) withheld.add(name);
    return Object.fromEntries(entries.filter(([, text]) => source.includes(text)));
  };
  const reduced = (section: object = {}): object => {
    const kept = Object.fromEntries(Object.entries(section).filter(([key]) => keys.has(key)));
    return JSON.parse(JSON.stringify(kept, withPublicValues)) as object;
  };
  const projects = Object.entries(config.projects ?? {}).map(([name, own]) => [name, reduced(own)] as const);
  return { config: { ...reduced(config), projects: Object.fromEntries(projects) }, withheld: [...withheld] };
}
