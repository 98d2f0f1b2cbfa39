import { createHash } from 'node:crypto';
import { realpathSync, rmSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { RalphError } from '#config';
import { scratchFile } from './scratch.js';
import { Git } from './git.js';

/** The user's checkout. Every path that crosses this package's border is relative to the workspace root. */
export class Repository {
  readonly git: Git;
  /** Where the journal and the lock live. All checkouts of one workspace share it. */
  readonly stateDirectory: string;

  constructor(
    readonly root: string,
    /** The workspace's folder in the repository, ending in `/`, or empty. */
    readonly prefix: string,
    readonly gitDirectory: string,
    readonly commonDirectory: string,
    readonly objectFormat: string,
    /** Whether it stands in for the repository that git would find in `root`, which is then an agent's worktree. */
    readonly isScratch = false,
  ) {
    this.git = this.gitIn(root);
    const folder = prefix === '' ? 'root' : createHash('sha256').update(prefix).digest('hex').slice(0, 12);
    this.stateDirectory = join(commonDirectory, 'nx-ralph', folder);
  }

  get workspaceRoot(): string {
    return resolve(this.root, this.prefix);
  }

  gitIn(folder: string, settings: string[] = []): Git {
    return new Git(folder, settings, this.isScratch ? { GIT_DIR: this.gitDirectory, GIT_WORK_TREE: this.root } : {});
  }

  toRepositoryPath(path: string): string {
    return posix.join(this.prefix, path);
  }

  toWorkspacePath(path: string): string {
    return this.prefix === '' ? path : posix.relative(`/${this.prefix}`, `/${path}`);
  }

  /** Runs git against an index that nothing else knows of. */
  async withScratchIndex<T>(work: (git: Git) => Promise<T>): Promise<T> {
    const file = scratchFile(this);
    try {
      return await work(this.gitIn(this.root, ['core.sparseCheckout=false']).withIndex(file));
    } finally {
      rmSync(file, { force: true });
    }
  }
}

export async function openRepository(workspaceRoot: string): Promise<Repository> {
  const git = new Git(workspaceRoot);
  const questions = [
    '--show-toplevel',
    '--show-prefix',
    '--absolute-git-dir',
    '--git-common-dir',
    '--show-object-format',
  ];
  const { ok, stdout, stderr } = await git.try(['rev-parse', '--path-format=absolute', ...questions]);
  if (!ok && !stderr.includes('not a git repository'))
    throw new RalphError(`git cannot use ${workspaceRoot}:\n${stderr}`);
  if (!ok) {
    throw new RalphError(
      `${workspaceRoot} is not in a git repository, and the loop lands its work as commits.\nRun: git init && git add -A && git commit -m "chore: start"`,
    );
  }
  const [root = '', prefix = '', gitDirectory = '', commonDirectory = '', objectFormat = ''] = stdout
    .toString()
    .split('\n');
  if (root.startsWith('--')) throw new RalphError('nx-ralph needs git 2.31 or later. Update git and run again.');
  if (!(await git.ask(['rev-parse', '--verify', '--quiet', 'HEAD']))) {
    throw new RalphError(
      `The repository in ${root} has no commit yet, and agents start from one.\nRun: git add -A && git commit -m "chore: start"`,
    );
  }
  return new Repository(realpathSync(root), prefix, resolve(gitDirectory), realpathSync(commonDirectory), objectFormat);
}
