import { statSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { Rejection } from '#core';
import type { Worktree } from '#git';
import { type Finished, shell, succeeded, whyItEnded } from '#process';
import { limitsFor, type Session } from '#project';
import type { Place } from '#workspace';
import { checkDiskSpace } from './disk.js';
import { pathsNamedIn } from './named-paths.js';
import { hashesOfPrograms, type ScriptOutput, scriptOutput } from './script-output.js';
import { touchedFiles } from './touched.js';

/** What one set-up has made. */
export interface Made extends ScriptOutput {
  /** The untracked paths after the install, before `worktree.setup`. */
  installed: string[];
  /** The words of the workspace's own lifecycle scripts, as paths. Empty where it has no such script. */
  scriptPaths: string[];
  /** Hashes of the dependencies' executable files. */
  programs: Record<string, string>;
}

/** The last set-up's dependencies, a copy of the user's, nothing, or nothing and a frozen lockfile. */
export type Start<Last = Made> = { last: Last; mustInstall: boolean } | 'copy' | 'nothing' | 'lockfile';

export interface SetupFailure {
  command: string;
  output: string;
}

interface Request {
  start: Start;
  manifests: string[];
  /** Whether the tree has files that a dependency's install script may read. */
  rebuild: boolean;
}

interface Where {
  worktree: Worktree;
  place: Place;
  copies: string[];
}

/** Runs the install, with the workspace's own lifecycle scripts, and then `worktree.setup`. */
export async function runSetUp(
  session: Session,
  site: Where,
  { start, manifests, rebuild }: Request,
): Promise<Made | { failure: SetupFailure }> {
  const { workspace, project, supervisor, emit } = session;
  const { dependencies } = workspace;
  const { setup } = project.settings.worktree;
  const { worktree, copies } = site;
  // A script that starts Nx could get old output back from the cache.
  const place = { ...site.place, env: { ...site.place.env, NX_SKIP_NX_CACHE: 'true' } };
  const last = typeof start === 'object' ? start.last : undefined;
  const installs = typeof start === 'string' || start.mustInstall;
  const scriptPaths = dependencies
    .ownScripts(place, manifests)
    .flatMap(({ command, cwd }) => pathsNamedIn(command).map((path) => posix.join(cwd, path)));
  const hasScripts = scriptPaths.length > 0;
  const limits = limitsFor(session, 'setup');
  if (installs || hasScripts || setup) emit({ type: 'notice', text: `Setting up ${worktree.root}` });

  const isCopy = start === 'copy' && (await dependencies.copy(place, manifests, limits));
  const beforeInstall = fileTime(worktree);
  if (installs || hasScripts) {
    const onto = last ? 'installed' : isCopy ? 'copy' : 'nothing';
    const request = { manifests, onto, isFrozen: start === 'lockfile', rebuild: rebuild && !last } as const;
    const failed = await dependencies.install(place, request, limits);
    if (failed) return { failure: failureOf(failed.command, failed.failure) };
  }
  const installed = await leftBySetUp(site);
  const afterInstall = fileTime(worktree);
  if (setup !== undefined) {
    const finished = await supervisor.run(shell(setup), { ...place, ...limits });
    if (!succeeded(finished)) return { failure: failureOf(setup, finished, 'worktree.setup ') };
  }

  const root = worktree.workspaceRoot;
  const modules = installed.filter((path) => dependencies.isInstalledPath(path));
  const writtenSince = (ms: number): string[] => [...touchedFiles(root, modules, ms, copies)];
  const bySetup = setup ? writtenSince(afterInstall) : [];
  const written = hasScripts ? writtenSince(beforeInstall) : bySetup;
  const programs = hasScripts ? hashesOfPrograms(root, written) : {};
  const changed = written.filter((path) => !programs[path] || programs[path] !== last?.programs[path]);
  return {
    installed,
    scriptPaths,
    programs: { ...last?.programs, ...programs },
    generated: scriptOutput(root, written).generated,
    // An install writes packages by right.
    altersPackages: scriptOutput(root, installs ? bySetup : changed).altersPackages,
  };
}

export async function leftBySetUp({ worktree, copies }: Where): Promise<string[]> {
  return (await worktree.untracked()).filter(
    (path) => !copies.includes(path) && !/^\.nx(\/(cache|workspace-data))?$/.test(path),
  );
}

/** Now, by the file system's clock, which lags behind the process's. */
function fileTime({ root }: Worktree): number {
  writeFileSync(`${root}.clock`, 'now');
  return statSync(`${root}.clock`).mtimeMs;
}

export function failureOf(command: string, finished: Finished, label = ''): SetupFailure {
  return { command, output: `${label}\`${command}\` ${whyItEnded(finished)}.\n${finished.output}` };
}

/** Throws where the disk is full, which another agent cannot mend. */
export function setupRejection({ root }: Worktree, { command, output }: SetupFailure): Rejection {
  checkDiskSpace([root]);
  return { kind: 'gate', summary: `Set-up failed: ${command}`, detail: output };
}
