import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Clone } from './clone.js';
import { readIfThere } from './files.js';
import type { Git } from './git.js';

/** What an agent did to its repository, beside changing files. */
export interface AgentConduct {
  /** Undefined when HEAD is on no branch, or the repository is gone. */
  branch: string | undefined;
  keptHistory: boolean;
  /** Settings that it added or changed, as `key=value`. */
  settings: string[];
  /** The hooks that it installed, with their text. */
  hooks: { name: string; text: string }[];
}

/** The text of a repository's config when the agent started, and as it left it. */
export interface ConfigTexts {
  given: string;
  left: string;
}

/** `git` may be that of any repository. It only parses the two configs. */
export async function conductIn(clone: Clone, base: string, config: ConfigTexts, git: Git): Promise<AgentConduct> {
  const branch = /^ref: refs\/heads\/(.*)/.exec(clone.read('HEAD'))?.[1];
  const isUnmoved = clone.read(`refs/heads/${branch}`).trim() === base;
  const hooks = join(clone.directory, 'hooks');
  return {
    branch,
    keptHistory: isUnmoved || (await clone.git.try(['merge-base', '--is-ancestor', base, 'HEAD'])).ok,
    settings: await changedSettings(git, config),
    hooks: (existsSync(hooks) ? readdirSync(hooks) : [])
      .filter((name) => !name.endsWith('.sample'))
      .map((name) => ({ name, text: readIfThere(join(hooks, name)) })),
  };
}

async function changedSettings(git: Git, { given, left }: ConfigTexts): Promise<string[]> {
  if (left === given) return [];
  const entries = async (input: string): Promise<string[]> =>
    ((await git.ask(['config', '--file', '-', '--list'], { input })) ?? '').split('\n');
  const [before, after] = await Promise.all([entries(given), entries(left)]);
  return after.filter((entry) => entry !== '' && !before.includes(entry));
}
