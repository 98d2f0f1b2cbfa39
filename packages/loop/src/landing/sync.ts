import picomatch from 'picomatch';
import type { Graph, Job, Rejection } from '#core';
import { changesBetween, commitTree } from '#git';
import { diffOf } from '#inputs';
import { succeeded } from '#process';
import { allCommands, limitsFor } from '#project';
import type { GraphFile, SyncSettings, Workspace } from '#workspace';
import { failureOf, prepareTip, setupRejection, warnOfConfinement } from '#worktrees';
import type { Worker } from '../worker.js';

/** Whether Nx would run a sync generator for one of these layers, were it not under CI. */
export function hasSyncGenerators(
  layers: { target?: string; command?: string }[],
  graph: Graph,
  { globalGenerators = [], disabledTaskSyncGenerators = [] }: SyncSettings,
): boolean {
  const commands = layers.flatMap(({ command }) => (command && /\bnx\b/.test(command) ? command : []));
  // No task waits for a global generator.
  if (globalGenerators.length > 0 && commands.some((command) => /\bsync\b/.test(command))) return true;
  const targets = [...graph.values()].flatMap((project) => Object.entries(project.targets));
  // A command may start any target.
  const wanted = new Set(commands.length > 0 ? ['**'] : layers.flatMap(({ target }) => target ?? []));
  for (const pattern of wanted) {
    const isMatch = picomatch(pattern);
    for (const [name, { syncGenerators = [], dependsOn }] of targets) {
      // `dependsOn` may say `project:target`.
      if (name !== pattern && !pattern.endsWith(`:${name}`) && !isMatch(name)) continue;
      if (syncGenerators.some((generator) => !disabledTaskSyncGenerators.includes(generator))) return true;
      for (const other of dependsOn) if (other) wanted.add(other);
    }
  }
  return false;
}

export function needsSync(worker: Worker, graph: Graph): boolean {
  return hasSyncGenerators(allCommands(worker), graph, worker.workspace.syncSettings(worker.gateSite.place));
}

export interface Synced {
  tree: string;
  /** The graph that Nx has made on the way, and the tree that it is of. */
  seen?: { tree: string; graphFile?: GraphFile };
}

/** The tree after `nx sync`. Nx skips that under CI, and everywhere else refuses to work on a tree that is out of sync. */
export async function syncTree(
  worker: Worker,
  job: Job,
  tip: string,
  work: string,
): Promise<Synced | { rejection: Rejection }> {
  const { gateSite: site, baseline } = worker;
  const prepared = await site.prepare({ head: tip, tree: work, tip });
  if ('failure' in prepared) return { rejection: setupRejection(site.worktree, prepared.failure) };
  const { finished, graphFile } = await runSync(worker);
  const known = [...site.kept, ...site.copies, ...baseline.byproducts, 'node_modules', '.nx'];
  const tree = await site.worktree.snapshot(known);
  if (!succeeded(finished)) {
    await warnOfConfinement(worker, site, finished.output);
    const failure = failureOf('nx sync', finished);
    await prepareTip(site, tip);
    if (succeeded((await runSync(worker)).finished)) return { rejection: setupRejection(site.worktree, failure) };
    const text = `\`nx sync\` fails without the task's work too, so its commit may be out of sync.\n${finished.output}`;
    worker.emit({ type: 'warning', text });
  }
  const rejection = await checkSync(worker, job, tip, prepared.tree, tree);
  return rejection
    ? { rejection }
    : { tree, seen: succeeded(finished) ? { tree: prepared.tree, graphFile } : undefined };
}

async function runSync(worker: Worker): ReturnType<Workspace['sync']> {
  const synced = await worker.workspace.sync(worker.gateSite.place, limitsFor(worker, 'sync'));
  worker.signal.throwIfAborted();
  return synced;
}

/** The sync runs code that the attempt may have written, after the guards have seen its work. */
async function checkSync(
  worker: Worker,
  job: Job,
  tip: string,
  before: string,
  after: string,
): Promise<Rejection | undefined> {
  const { repository } = worker;
  const changes = await changesBetween(repository, before, after);
  if (changes.length === 0) return undefined;
  const base = await commitTree(repository, before, tip, 'Before the sync');
  const commit = await commitTree(repository, after, base, 'After the sync');
  const diff = await diffOf(repository, job, { base, commit, ref: commit });
  for (const check of worker.checks.list) {
    const rejection = await check.afterSync?.(diff, worker);
    if (rejection) return rejection;
  }
  return undefined;
}
