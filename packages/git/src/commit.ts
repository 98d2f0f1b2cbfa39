import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { RalphError } from '#config';
import { type RunOptions, succeeded, type Supervisor, whyItEnded } from '#process';
import { withoutGitLocation } from './git.js';
import type { Repository } from './repository.js';
import { scratchFile } from './scratch.js';
import { ignoredAmong } from './working-files.js';

/** Hooks and signers are the user's programs: they may hang or start others, so they run under the supervisor. */
export type HookOptions = Pick<RunOptions, 'env' | 'timeoutSeconds' | 'signal' | 'log'> & { supervisor: Supervisor };

/** Absolute, because a relative one such as Husky's `.husky/_` does not exist in another worktree. */
export async function hooksDirectory(repository: Repository): Promise<string> {
  // The controller's own git commands turn hooks off on the command line, which is the last value here.
  const values = await repository.git.list(['config', '-z', '--type=path', '--get-all', 'core.hooksPath']);
  const configured = values.at(-2);
  return configured ? resolve(repository.root, configured) : join(repository.commonDirectory, 'hooks');
}

export function hasHooks(hooks: string): boolean {
  return (
    existsSync(hooks) && statSync(hooks).isDirectory() && readdirSync(hooks).some((name) => !name.endsWith('.sample'))
  );
}

/** Refuses a missing identity or a signer that does not work unattended. */
export async function checkCanCommit(repository: Repository, { supervisor, ...options }: HookOptions): Promise<void> {
  const { git } = repository;
  if (!(await git.ask(['var', 'GIT_AUTHOR_IDENT'])) || !(await git.ask(['var', 'GIT_COMMITTER_IDENT']))) {
    throw new RalphError(
      'git does not know who you are, so it cannot commit.\nRun: git config user.name "Your Name" && git config user.email you@example.com',
    );
  }
  if ((await git.ask(['config', '--type=bool', 'commit.gpgSign'])) !== 'true') return;
  const probe = await supervisor.run(
    { file: 'git', args: ['commit-tree', '-S', '-m', 'signing probe', 'HEAD^{tree}'] },
    {
      ...options,
      cwd: repository.root,
      env: withoutGitLocation(options.env),
      timeoutSeconds: Math.min(options.timeoutSeconds, 120),
    },
  );
  options.signal?.throwIfAborted();
  if (succeeded(probe)) return;
  throw new RalphError(
    `commit.gpgSign is on, but signing a commit ${whyItEnded(probe)}:\n${probe.output}\nUnlock the key so that it signs without a prompt, then run again. The loop never drops signing.`,
  );
}

/** Commits these files of the user's checkout and no others, whatever is staged. Undefined when git ignores them all. */
export async function commitFiles(
  repository: Repository,
  paths: string[],
  message: string,
  { supervisor, ...options }: HookOptions,
): Promise<string | undefined> {
  const ignored = await ignoredAmong(repository, paths);
  const files = paths.filter((path) => !ignored.includes(path)).map((path) => repository.toRepositoryPath(path));
  if (files.length === 0) return undefined;
  const pathspecs = files.map((file) => `:(literal)${file}`);
  await repository.git.text(['add', '--intent-to-add', '--', ...pathspecs]);
  const finished = await supervisor.run(
    { file: 'git', args: ['commit', '--quiet', '--only', '--file=-', '--', ...pathspecs] },
    { ...options, cwd: repository.root, env: withoutGitLocation(options.env), input: message },
  );
  if (succeeded(finished)) return repository.git.text(['rev-parse', 'HEAD']);
  throw new RalphError(
    `The files are written, but \`git commit\` ${whyItEnded(finished)}:\n${finished.output}\nCommit them yourself.`,
  );
}

/** What the commit-msg hook says against this message, or undefined when it accepts it or there is none. */
export async function commitMessageRefusal(
  repository: Repository,
  hooks: string,
  message: string,
  { supervisor, ...options }: HookOptions,
): Promise<string | undefined> {
  const hook = join(hooks, 'commit-msg');
  // Husky installs a stub for every hook, which does nothing unless the folder above has a script of that name.
  const isIdleStub = /[\\/]\.husky[\\/]_$/.test(hooks) && !existsSync(join(dirname(hooks), 'commit-msg'));
  if (isIdleStub || !isExecutable(hook)) return undefined;
  const file = scratchFile(repository);
  mkdirSync(repository.stateDirectory, { recursive: true });
  writeFileSync(file, message);
  // Windows needs git's own shell to start a hook. Elsewhere `git hook` may be missing, since it came with git 2.36.
  const command =
    process.platform === 'win32'
      ? { file: 'git', args: ['hook', 'run', 'commit-msg', '--', file] }
      : { file: 'sh', args: ['-c', '"$0" "$1"', hook, file] };
  const finished = await supervisor.run(command, {
    ...options,
    cwd: repository.root,
    env: withoutGitLocation(options.env),
  });
  rmSync(file, { force: true });
  options.signal?.throwIfAborted();
  return succeeded(finished) ? undefined : finished.output || `The hook ${whyItEnded(finished)}.`;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
