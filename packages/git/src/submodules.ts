import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { removeFolder, withoutWayOut } from './files.js';
import { Git } from './git.js';
import type { Repository } from './repository.js';
import { listEntries, submoduleMode } from './trees.js';

interface Filled {
  path: string;
  commit: string;
  git: Git;
}

/** Fills a worktree's submodule folders from those that the user has checked out, with no network and no change to git's config. */
export class Submodules {
  #filled: Filled[] = [];

  constructor(
    private readonly repository: Repository,
    private readonly root: string,
  ) {}

  async fill(git: Git, tree: string): Promise<void> {
    this.#filled = [];
    await this.#fillUnder('.', git, tree);
  }

  /** Removes the repositories that a program has put in submodule folders. Git would ask each for its status, by its own config. */
  detach(git: Git): Promise<void> {
    return this.#detachUnder('.', git);
  }

  /** Saves each submodule whose files were edited under this ref in its own repository, and returns their paths. */
  async saveEdits(ref: string): Promise<string[]> {
    const edited: string[] = [];
    for (const { path, commit, git } of this.#filled) {
      if (!existsSync(git.cwd)) continue;
      await this.#detachUnder(path, git);
      await git.text(['add', '--all']);
      const tree = await git.text(['write-tree']);
      if (tree === (await git.text(['rev-parse', `${commit}^{tree}`]))) continue;
      const who = ['-c', 'user.name=nx-ralph', '-c', 'user.email=nx-ralph@localhost'];
      const saved = await git.text([
        ...who,
        'commit-tree',
        '--no-gpg-sign',
        '-p',
        commit,
        '-m',
        'Edits of an attempt',
        tree,
      ]);
      await git.text(['update-ref', ref, saved]);
      edited.push(this.repository.toWorkspacePath(path));
    }
    return edited;
  }

  async #detachUnder(parent: string, git: Git): Promise<void> {
    for (const entry of await git.list(['ls-files', '-z', '--stage'])) {
      if (!entry.startsWith(submoduleMode)) continue;
      removeFolder(withoutWayOut(this.root, posix.join(parent, entry.slice(entry.indexOf('\t') + 1), '.git')));
    }
  }

  async #fillUnder(parent: string, parentGit: Git, tree: string): Promise<void> {
    if (!existsSync(join(this.root, parent, '.gitmodules'))) return;
    for (const entry of await listEntries(parentGit, tree)) {
      const path = posix.join(parent, entry.path);
      const source = join(this.repository.root, path);
      if (entry.mode !== submoduleMode) continue;
      const folder = join(this.root, path);
      // An agent's worktree has a submodule's files without its repository.
      if (this.repository.isScratch && existsSync(source)) {
        removeFolder(folder);
        cpSync(source, folder, { recursive: true, verbatimSymlinks: true });
      }
      if (this.repository.isScratch || !existsSync(join(source, '.git'))) continue;
      const index = `${this.root}.index-${createHash('sha256').update(path).digest('hex').slice(0, 12)}`;
      const gitDirectory = await new Git(source).text(['rev-parse', '--absolute-git-dir']);
      const git = new Git(folder, ['core.sparseCheckout=false'], {
        GIT_DIR: gitDirectory,
        GIT_WORK_TREE: folder,
      }).withIndex(index);
      mkdirSync(folder, { recursive: true });
      for (const leftover of [`${index}.lock`, join(folder, '.git')])
        rmSync(leftover, { recursive: true, force: true });
      await git.text(['read-tree', '--reset', '-u', entry.oid]);
      await git.text(['clean', '-ffdxq', '--exclude=node_modules']);
      this.#filled.push({ path, commit: entry.oid, git });
      await this.#fillUnder(path, git, entry.oid);
    }
  }
}
