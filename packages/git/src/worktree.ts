import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Git } from './git.js';
import type { Repository } from './repository.js';
import { Submodules } from './submodules.js';

// The user's choices for their own checkout. Here they would hide files or changes, or start a daemon.
export const worktreeSettings = [
  'sparseCheckout',
  'fsmonitor',
  'untrackedCache',
  'splitIndex',
  'ignoreStat',
  'bare',
].map((key) => `core.${key}=false`);

/** A folder that the controller owns and may reset. */
export abstract class Worktree {
  readonly workspaceRoot: string;
  protected readonly submodules: Submodules;

  constructor(
    protected readonly repository: Repository,
    readonly root: string,
    /** Bound to this folder explicitly, so that a damaged worktree can never turn a reset on a repository above it. */
    readonly git: Git,
  ) {
    this.workspaceRoot = resolve(root, repository.prefix);
    this.submodules = new Submodules(repository, root);
  }

  /** Makes the files those of `tree`, as uncommitted changes on `head`, and removes all others but those in `keep`. */
  abstract show(head: string, tree: string, keep: string[]): Promise<void>;

  /** What lies here beside the tracked files. A folder with nothing tracked in it is one entry. */
  async untracked(): Promise<string[]> {
    const paths = await this.git.list(['ls-files', '-z', '--others', '--directory', '--no-empty-directory']);
    return paths.map((path) => this.repository.toWorkspacePath(path.replace(/\/$/, '')));
  }

  protected async checkOut(tree: string, keep: string[]): Promise<void> {
    const reset = async (): Promise<void> => {
      await this.git.text(['read-tree', '--reset', '-u', tree]);
      await this.git.text(['clean', '-ffdxq', ...this.ignoreRules(keep).map((rule) => `--exclude=${rule}`)]);
    };
    await reset().catch(() => {
      unlockFolders(this.root);
      return reset();
    });
    await this.submodules.fill(this.git, tree);
  }

  /** Exact paths as lines of an ignore file. One rule covers every node_modules, of which there may be hundreds. */
  protected ignoreRules(paths: string[]): string[] {
    const rules = paths.map((path) =>
      /(^|\/)node_modules$/.test(path)
        ? 'node_modules'
        : `/${this.repository.toRepositoryPath(path).replace(/[\\*?[\] ]/g, '\\$&')}`,
    );
    return [...new Set(rules)];
  }
}

/** Git cannot empty a read-only folder, such as Go's module cache or what a test of permissions leaves. */
export function unlockFolders(folder: string): void {
  const { mode } = statSync(folder);
  if ((mode & 0o700) !== 0o700) chmodSync(folder, mode | 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlockFolders(join(folder, entry.name));
}

export function readIfThere(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
