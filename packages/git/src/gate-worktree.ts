import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { type Finished, succeeded } from '#process';
import type { HookOptions } from './commit.js';
import { Git, nulSeparated, withoutGitLocation } from './git.js';
import { resolveNames } from './objects.js';
import type { Repository } from './repository.js';
import { readIfThere, unlockFolders, Worktree, worktreeSettings } from './worktree.js';

/** A linked worktree of the user's repository that no agent enters. Commits are made and checked here. */
export class GateWorktree extends Worktree {
  private constructor(
    repository: Repository,
    root: string,
    private readonly gitDirectory: string,
  ) {
    super(repository, root, new Git(root, worktreeSettings, { GIT_DIR: gitDirectory, GIT_WORK_TREE: root }));
  }

  static async open(repository: Repository, root: string): Promise<GateWorktree> {
    let gitDirectory = registration(repository, root);
    if (!gitDirectory) {
      rmSync(root, { recursive: true, force: true });
      forget(repository, (other) => other === root);
      mkdirSync(dirname(root), { recursive: true });
      await repository.git.text(['worktree', 'add', '--quiet', '--detach', '--no-checkout', root, 'HEAD']);
      gitDirectory = registration(repository, root) ?? '';
      // Git copies the user's sparse-checkout patterns, which hooks and gates must not see.
      if (existsSync(join(gitDirectory, 'info', 'sparse-checkout')))
        writeFileSync(join(gitDirectory, 'info', 'sparse-checkout'), '/*\n');
    }
    for (const name of readdirSync(gitDirectory)) if (name.endsWith('.lock')) rmSync(join(gitDirectory, name));
    return new GateWorktree(repository, root, gitDirectory);
  }

  async show(head: string, tree: string, keep: string[]): Promise<void> {
    if (readIfThere(join(this.gitDirectory, 'HEAD')) !== `${head}\n`)
      await this.git.text(['update-ref', '--no-deref', 'HEAD', head]);
    await this.checkOut(tree, keep);
  }

  /** Undoes what a program has done to the files in which the shown tree differs from `base`. */
  async restoreChangesSince(base: string): Promise<void> {
    const edited = new Set(await this.git.list(['diff-files', '-z', '--name-only', '--ignore-submodules=all']));
    if (edited.size === 0) return;
    const changed = await this.git.list(['diff-index', '--cached', '-z', '--name-only', '--no-renames', base]);
    const input = nulSeparated(changed.filter((path) => edited.has(path)));
    if (input) await this.git.text(['checkout-index', '--force', '--index', '-z', '--stdin'], { input });
  }

  /** The files here that git neither tracks nor ignores, beside those at or under `known`. */
  async strayFiles(known: string[]): Promise<string[]> {
    const rules = this.ignoreRules(known).map((rule) => `--exclude=${rule}`);
    const paths = await this.git.list(['ls-files', '-z', '--others', '--exclude-standard', ...rules]);
    return paths.map((path) => this.repository.toWorkspacePath(path.replace(/\/$/, '')));
  }

  /** Commits what is shown, with the user's hooks and signing. */
  async commit(
    message: string,
    hooks: string,
    { supervisor, ...options }: HookOptions,
  ): Promise<{ commit: string; parent: string } | { refusal: Finished }> {
    const settings = [...worktreeSettings, `core.hooksPath=${hooks}`, 'gc.auto=0', 'maintenance.auto=false'].flatMap(
      (setting) => ['-c', setting],
    );
    const finished = await supervisor.run(
      { file: 'git', args: [...settings, 'commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-'] },
      { ...options, cwd: this.root, env: withoutGitLocation(options.env), input: message },
    );
    if (!succeeded(finished)) return { refusal: finished };
    const [commit = '', parent = ''] = await resolveNames(this.git, ['HEAD', 'HEAD^']);
    return { commit, parent };
  }

  /** The tree that results from applying one commit's change to another commit. Files that conflict hold git's markers. */
  async transplant(commit: string, onto: string, keep: string[]): Promise<{ tree: string; conflicts?: string[] }> {
    await this.show(onto, onto, keep);
    const { ok } = await this.git.try(['-c', 'rerere.enabled=false', 'cherry-pick', '--no-commit', commit]);
    const unmerged = ok
      ? []
      : [...new Set(await this.git.list(['diff-files', '-z', '--name-only', '--diff-filter=U']))];
    if (!ok)
      await this.git.text(['update-index', '--add', '--remove', '-z', '--stdin'], { input: nulSeparated(unmerged) });
    const tree = await this.git.text(['write-tree']);
    await this.git.text(['reset', '--quiet', '--hard']);
    return { tree, conflicts: ok ? undefined : unmerged.map((path) => this.repository.toWorkspacePath(path)) };
  }
}

/** Removes a folder of the controller's worktrees, and what git knows of them. */
export function removeWorktrees(repository: Repository, folder: string): void {
  const inside = realpathSync(folder) + sep;
  forget(repository, (root) => root.startsWith(inside));
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    unlockFolders(folder);
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The worktree's folder in git's directory, if the two still point at each other. */
function registration(repository: Repository, root: string): string | undefined {
  const pointer = /^gitdir: (.*)$/m.exec(readIfThere(join(root, '.git')))?.[1];
  const gitDirectory = pointer && join(repository.commonDirectory, 'worktrees', basename(pointer));
  const isWhole = gitDirectory && ['HEAD', 'commondir'].every((file) => readIfThere(join(gitDirectory, file)) !== '');
  return isWhole && rootOf(gitDirectory) === root && !existsSync(join(gitDirectory, 'locked'))
    ? gitDirectory
    : undefined;
}

/** `git worktree prune` would also drop the user's own worktrees that are out of reach for now. */
function forget(repository: Repository, isMeant: (root: string) => boolean): void {
  const registry = join(repository.commonDirectory, 'worktrees');
  for (const name of existsSync(registry) ? readdirSync(registry) : []) {
    if (isMeant(rootOf(join(registry, name)))) rmSync(join(registry, name), { recursive: true });
  }
}

function rootOf(gitDirectory: string): string {
  return dirname(resolve(gitDirectory, readIfThere(join(gitDirectory, 'gitdir')).trim()));
}
