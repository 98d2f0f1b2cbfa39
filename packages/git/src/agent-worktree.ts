import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type AgentConduct, conductIn } from './conduct.js';
import { readIfThere } from './files.js';
import { stageCaseRenames } from './letter-case.js';
import { saveRef } from './refs.js';
import type { Repository } from './repository.js';
import { readSettings, type Setting } from './settings.js';
import { nestedRepositories, stageFiles, stageForcedFiles } from './staging.js';
import { commitTree } from './trees.js';
import { Worktree } from './worktree.js';

export interface SavedWork {
  commit: string;
  /** Submodules with edits, and repositories inside the worktree. */
  nested: string[];
  /** Files that git will not add, each with git's reason. */
  unaddable: { path: string; why: string }[];
}

// What the agent's own git commands need to see the files as the controller's do.
export const sharedSettings =
  /^(user\.(name|email)|core\.(autocrlf|eol|filemode|ignorecase|symlinks|precomposeunicode|longpaths))$/;

/** The agent's folder. Its repository has no hooks, remotes or filters of the user's. */
export class AgentWorktree extends Worktree {
  /** Its repository's config when the agent started, and when its work was saved. */
  #config = { given: '', left: '' };

  private constructor(
    repository: Repository,
    root: string,
    settings: Setting[],
    { branch, refs }: { branch: string; refs: string },
    private readonly usersIgnoreRules: string,
  ) {
    const template = { branch, refs, settings: settings.filter(([key]) => sharedSettings.test(key)) };
    super(repository, root, settings, template, [`core.excludesFile=${root}.exclude`]);
  }

  static async open(repository: Repository, root: string, branch: string): Promise<AgentWorktree> {
    const { git, commonDirectory } = repository;
    const globalIgnore =
      (await git.ask(['config', '--type=path', 'core.excludesFile'])) ??
      join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git', 'ignore');
    // `nx affected` compares with the default branch.
    const refs = await git.text([
      'for-each-ref',
      '--format=%(objectname) %(refname)',
      ...['main', 'master', 'develop'].flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
    ]);
    const ignoreRules = `${readIfThere(globalIgnore)}\n${readIfThere(join(commonDirectory, 'info', 'exclude'))}\n`;
    return new AgentWorktree(repository, root, await readSettings(repository), { branch, refs }, ignoreRules);
  }

  /** The text of its repository's config at `handOver`. */
  get givenConfig(): string {
    return this.#config.given;
  }

  async show(head: string, tree: string, keep: string[]): Promise<void> {
    await this.checkOut(head, tree, keep);
    if (tree === head) copyFileSync(this.index, join(this.clone.directory, 'index'));
    else await this.clone.git.text(['read-tree', head]);
  }

  /**
   * Call this last before the agent starts. These paths, which the controller put here, stay out of the agent's work, and
   * so does every other untracked file. `untracked` says where those can be, if that is known.
   */
  async handOver(leaveOut: string[], untracked?: string[]): Promise<void> {
    const rules = `${this.usersIgnoreRules}${this.ignoreRules(leaveOut).join('\n')}\n`;
    const known = this.ignoreRules(leaveOut);
    const isAllKnown = untracked && this.ignoreRules(untracked).every((rule) => known.includes(rule));
    if (!isAllKnown) writeFileSync(`${this.root}.exclude`, rules);
    const unignored = isAllKnown ? [] : await this.git.list(['ls-files', '-z', '--others', '--exclude-standard']);
    const allRules = `${rules}${this.ignoreRules(unignored.map((path) => this.repository.toWorkspacePath(path))).join('\n')}\n`;
    writeFileSync(`${this.root}.exclude`, allRules);
    this.clone.write('info/exclude', allRules);
    this.#config.given = this.clone.read('config');
  }

  /** Saves the files as one commit on `base` under `ref`. What the agent committed elsewhere or stashed goes beside it. */
  async save(base: string, ref: string, message: string): Promise<SavedWork> {
    mkdirSync(this.root, { recursive: true });
    this.#config.left = this.clone.reclaim();
    await this.submodules.detach(this.git);
    const renamed = this.ignoresCase ? await stageCaseRenames(this.git) : undefined;
    const { nested, unaddable } = await this.#addFiles(ref);
    await stageForcedFiles(this.git, this.clone, renamed);
    const commit = await commitTree(this.repository, await this.git.text(['write-tree']), base, message);
    await saveRef(this.repository, ref, commit);
    await this.#saveOtherRefs(ref);
    return { commit, nested: [...nested, ...(await this.submodules.saveEdits(ref))], unaddable };
  }

  /** Call this after `save`. */
  conduct(base: string): Promise<AgentConduct> {
    return conductIn(this.clone, base, this.#config, this.repository.git);
  }

  /** What was edited, added or deleted since `handOver`. */
  async changedFiles(): Promise<string[]> {
    mkdirSync(this.root, { recursive: true });
    const paths = await this.git.list(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
    return paths.map((path) => this.repository.toWorkspacePath(path));
  }

  /** The git-ignored files and folders that lie here, beside those in `known`. */
  async ignoredFiles(known: string[]): Promise<string[]> {
    return (await this.untracked()).filter(
      (path) => !known.some((other) => `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`)),
    );
  }

  async #addFiles(ref: string): Promise<Omit<SavedWork, 'commit'>> {
    const nested = await this.#flattenRepositories();
    const { unaddable } = await stageFiles(this.git);
    for (const [index, { path }] of unaddable.entries()) {
      const raw = await this.git.ask(['hash-object', '-w', '--no-filters', '--', path]);
      if (raw) await saveRef(this.repository, `${ref}-file-${index + 1}`, raw);
    }
    return {
      nested,
      unaddable: unaddable.map(({ path, why }) => ({ path: this.repository.toWorkspacePath(path), why })),
    };
  }

  /** Git would save a repository inside the worktree as a link to a commit that nobody has, and none of its files. */
  async #flattenRepositories(): Promise<string[]> {
    const folders = await nestedRepositories(this.git);
    if (folders.length === 0) return [];
    for (const folder of folders) rmSync(join(this.root, folder, '.git'), { recursive: true });
    const paths = folders.map((folder) => this.repository.toWorkspacePath(folder));
    return [...paths, ...(await this.#flattenRepositories())];
  }

  async #saveOtherRefs(ref: string): Promise<void> {
    const heads = join(this.clone.directory, 'refs', 'heads');
    const branches = existsSync(heads)
      ? readdirSync(heads, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      : [];
    if (branches.length < 2 && !existsSync(join(this.clone.directory, 'refs', 'stash'))) return;
    const refspecs = [`+refs/heads/*:${ref}-branches/*`, `+refs/stash*:${ref}-stash*`];
    await this.repository.git.try([
      '-c',
      'protocol.file.allow=always',
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      this.clone.directory,
      ...refspecs,
    ]);
  }
}
