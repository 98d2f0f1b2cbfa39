import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Repository } from './repository.js';

/** The branch that work is merged into, as this clone last saw it. */
interface DefaultBranch {
  name: string;
  /** As git takes it: `origin/main`, or `main` where no remote has it. */
  label: string;
  /** The remote's tip, or else the local one. */
  commit: string;
  local?: string;
  /** Whether the remote itself calls it the default. */
  isRemoteHead: boolean;
  /** The tips of every branch that goes by a name of the default's, here and on the remote. */
  allTips: string[];
}

/** `origin`, or else the only remote. */
export async function mainRemote({ git }: Repository): Promise<string | undefined> {
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  return remotes.length === 1 ? remotes[0] : remotes.find((name) => name === 'origin');
}

/** The names to try where the remote names none, the likeliest first. */
export async function defaultBranchNames({ git }: Repository, nxDefaultBase: string | undefined): Promise<string[]> {
  const configured = await git.ask(['config', 'init.defaultBranch']);
  return [nxDefaultBase?.replace(/^origin\//, ''), 'main', 'master', configured].flatMap((name) => name || []);
}

/** It never calls the network. */
export async function findDefaultBranch(
  repository: Repository,
  nxDefaultBase: string | undefined,
  onRemote?: string,
): Promise<DefaultBranch | undefined> {
  const remote = onRemote ?? (await mainRemote(repository)) ?? 'origin';
  const folder = `refs/remotes/${remote}/`;
  const named = (await repository.git.ask(['symbolic-ref', '--quiet', `${folder}HEAD`]))?.replace(folder, '');
  // In a clone of somebody's checkout, the remote's HEAD is whichever branch they were on. It is then the last resort.
  const heads = named && !named.startsWith('ralph/') ? [named] : [];
  const [head] = heads.length > 0 && (await isCheckout(repository, remote)) ? [] : heads;
  const usual = [...(head ? [head] : []), ...(await defaultBranchNames(repository, nxDefaultBase))];
  const names = [...usual, 'develop', 'trunk', ...heads];
  const refsOf = (name: string): string[] => [folder + name, `refs/heads/${name}`];
  const listed = await repository.git.text([
    'for-each-ref',
    '--format=%(refname) %(objectname)',
    ...names.flatMap(refsOf),
  ]);
  const tips = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]));
  const tipsOf = (name: string): string[] => refsOf(name).flatMap((ref) => tips.get(ref) ?? []);
  for (const name of names) {
    const [commit] = tipsOf(name);
    if (!commit) continue;
    const label = tips.has(folder + name) ? `${remote}/${name}` : name;
    const allTips = [name, ...usual].flatMap(tipsOf);
    return { name, label, commit, local: tips.get(`refs/heads/${name}`), isRemoteHead: name === head, allTips };
  }
  return undefined;
}

async function isCheckout({ git, root }: Repository, remote: string): Promise<boolean> {
  const url = await git.ask(['config', `remote.${remote}.url`]);
  return url !== undefined && existsSync(resolve(root, url.replace(/^file:\/\/|\/\.git\/?$/g, ''), '.git'));
}
