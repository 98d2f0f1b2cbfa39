import { setTimeout as sleep } from 'node:timers/promises';
import { foreignId } from '#backlog';
import { RalphError } from '#config';
import { lockedProject, openRepository, type Repository } from '#git';
import { backlogInCheckout } from '../inputs.js';
import type { Project } from '../project.js';
import { plannerState } from '../queue/claims.js';
import type { Session } from '../run.js';
import type { Graph } from '../workspace.js';
import type { Member, Roll } from './roll.js';

type Members = Map<string, Member>;

const lookEveryMs = 200;
// How long Nx may take to start its next task. After that, the tasks that wait must be holding all its places.
const startPatienceMs = 10_000;

/**
 * The builds of one Nx command, as one of its tasks sees them. They order themselves by waiting: with Nx's `dependsOn`, a
 * dry run of an app would build its libraries, and one failed task of a library would cancel every app for the night.
 */
export class Company {
  readonly #hasWork = new Map<string, boolean>();
  readonly #adopted: Promise<unknown>[] = [];
  #repository: Promise<Repository | undefined> | undefined;

  constructor(
    private readonly session: Pick<Session, 'project' | 'workspace' | 'signal' | 'emit'>,
    readonly roll: Roll,
    /** The projects that the command builds, apart from the one that the session builds. */
    readonly fellows: Project[],
    /** Runs a fellow's build in this process. */
    private readonly start: (project: string) => Promise<unknown>,
  ) {}

  /** Returns once the projects that this one depends on have ended, or wait for another project's task. */
  async afterLibraries(isCalledOff: () => boolean): Promise<void> {
    const { project, workspace } = this.session;
    const needs = dependenciesOf(workspace.graph, project.name);
    const libraries = this.fellows.filter(
      ({ name }) => needs.has(name) && !dependenciesOf(workspace.graph, name).has(project.name),
    );
    await this.#waitFor((members) =>
      isCalledOff() ? [] : this.#unfinished(libraries, members).filter((name) => !this.#isStuck(members.get(name))),
    );
    this.update({ state: 'running' });
  }

  /** Whether the build of the project that this task belongs to is among the fellows, and has not ended. */
  mayYetDo(task: string, members = this.roll.members()): boolean {
    const owners = this.fellows.filter(({ name }) => name === foreignId(task)?.project);
    return this.#unfinished(owners, members).length > 0;
  }

  /** The branch of the first build that got as far as having one. */
  get branch(): string | undefined {
    return [...this.roll.members().values()].find(({ branch }) => branch !== undefined)?.branch;
  }

  /**
   * Waits until there is news, a fellow lands something after the `seen` landings, or the `awaited` task's build ends.
   * False when all only wait.
   */
  async nextChange(seen: number, awaited: string, hasNews: () => boolean): Promise<boolean> {
    this.update({ state: 'waiting', seen });
    const pendingIn = (members: Members): string[] =>
      this.#unfinished(this.fellows, members).filter((name) => !this.#isStuck(members.get(name)));
    let wasSeen = false;
    // News may be taken back.
    const hasChanged = (members?: Members): boolean =>
      (wasSeen ||= hasNews() || this.roll.landings > seen || !this.mayYetDo(awaited, members));
    await this.#waitFor((members) => (hasChanged(members) ? [] : pendingIn(members)), awaited);
    this.update({ state: 'running' });
    return hasChanged();
  }

  async afterAll(): Promise<void> {
    await this.#waitFor((members) => this.#unfinished(this.fellows, members));
    await this.afterAdopted();
  }

  /** The builds that this process has started must end before it does. */
  async afterAdopted(): Promise<void> {
    await Promise.all(this.#adopted);
  }

  update(change: Partial<Member>): void {
    this.roll.update(this.session.project.name, change);
  }

  async #waitFor(pendingIn: (members: Members) => string[], what?: string): Promise<void> {
    const { signal, emit } = this.session;
    for (let stillSince = Date.now(), hasSaidSo = false; ; hasSaidSo = true) {
      const members = this.roll.members();
      const pending = pendingIn(members);
      if (pending.length === 0) return;
      if (!hasSaidSo) emit({ type: 'notice', text: `Waiting for ${what ?? `the build of ${pending.join(', ')}`}` });
      if ([...members.values()].some((member) => this.#isBusy(member))) stillSince = Date.now();
      const unstarted = pending.find((name) => !members.has(name));
      if (unstarted !== undefined && (await this.#isPlanning())) stillSince = Date.now();
      if (unstarted !== undefined && Date.now() - stillSince > startPatienceMs) {
        emit({ type: 'notice', text: `Nx has not started the build of ${unstarted}, so it runs here` });
        this.#adopted.push(this.#adopt(unstarted));
        stillSince = Date.now();
      }
      await sleep(lookEveryMs, undefined, { signal });
    }
  }

  /** A build may depend on its plan. Begun before that has ended, it would miss the new tasks. */
  async #isPlanning(): Promise<boolean> {
    // Without a repository, the build itself says what is wrong.
    const repository = await (this.#repository ??= openRepository(this.session.workspace.root).catch(() => undefined));
    return repository !== undefined && lockedProject(plannerState(repository)) !== undefined;
  }

  async #adopt(name: string): Promise<void> {
    await this.start(name).catch((error: Error) => this.session.emit({ type: 'warning', text: error.message }));
    // It may have failed before it could say that it had begun.
    this.#hasWork.set(name, false);
  }

  #isBusy({ state, seen = 0 }: Member): boolean {
    return state === 'running' || (state === 'waiting' && seen < this.roll.landings);
  }

  #isStuck(member: Member | undefined): boolean {
    return member?.state === 'waiting' && !this.#isBusy(member);
  }

  /** A build with nothing open may be a cache hit, which never begins. */
  #unfinished(projects: Project[], members: Members): string[] {
    return projects
      .filter((project) =>
        members.has(project.name) ? members.get(project.name)?.state !== 'ended' : this.#isOpen(project),
      )
      .map(({ name }) => name);
  }

  #isOpen(project: Project): boolean {
    const isOpen = this.#hasWork.get(project.name) ?? hasOpenTask(this.session.workspace.root, project);
    this.#hasWork.set(project.name, isOpen);
    return isOpen;
  }
}

function hasOpenTask(root: string, project: Project): boolean {
  try {
    return backlogInCheckout(root, project)?.tasks.some(({ status }) => status === 'open') ?? false;
  } catch (error) {
    // Its own build says what is wrong.
    if (error instanceof RalphError) return false;
    throw error;
  }
}

function dependenciesOf(graph: Graph, project: string): Set<string> {
  const found = new Set(graph.get(project)?.dependencies.map((dependency) => dependency.project));
  for (const name of found) for (const dependency of graph.get(name)?.dependencies ?? []) found.add(dependency.project);
  return found;
}
