import { posix } from 'node:path';
import type { NxJsonConfiguration } from '@nx/devkit';
import { type Backlog, readBacklog } from '#backlog';
import { formatJson, type RalphConfig } from '#config';
import { configFiles } from '#light/config';
import { checkoutFolders, type Graph, layersOf, locateProject, type Project } from '#light/loop';
import { type NxGraph, toGraph } from '#light/workspace';
import { rememberedConfig } from '../inference/config.js';
import { readsOfCommand } from './command-reads.js';
import { Files } from './files.js';
import { dependenciesByRoot } from './imports.js';
import { digest, type Kind } from './names.js';
import { Reads, variablesNamedIn } from './reads.js';
import { readsOfTarget } from './target-reads.js';

export interface TargetInputs {
  /** A digest of the files and settings. */
  files: string;
  variables: string[];
  runtime: string[];
}

const deltaName = 'IMPLEMENTATION_DELTA.json';

/** What the Ralph targets' results depend on, at one moment. Whatever projects share is worked out once. */
export class Inputs {
  readonly #known = new Map<string, unknown>();

  private constructor(
    private readonly nx: { graph: NxGraph; json: NxJsonConfiguration },
    private readonly graph: Graph,
    private readonly config: RalphConfig,
    private readonly files: Files,
    private readonly dependencies: Map<string, Set<string>>,
  ) {}

  static async take(root: string, nxGraph: NxGraph, json: NxJsonConfiguration): Promise<Inputs> {
    const graph = toGraph(nxGraph);
    const [files, config] = await Promise.all([Files.list(root, graph), rememberedConfig(root)]);
    return new Inputs({ graph: nxGraph, json }, graph, config, files, await dependenciesByRoot(files, graph));
  }

  project(name: string): Project {
    const root = this.graph.get(name)?.root ?? '.';
    return this.#once(`project ${name}`, () => locateProject(this.files.root, this.config, name, root));
  }

  /** Undefined when the target must run each time. */
  async of(kind: Kind, name: string): Promise<TargetInputs | undefined> {
    const project = this.project(name);
    if (kind === 'draft') return { files: this.#forDraft(project), variables: [], runtime: [] };
    const { settings, root, backlogFiles, specFolders, contexts, contextFiles } = project;
    const reads = kind === 'verify' ? await this.#ofChecks(project) : new Reads();
    if (reads.isUncacheable) return undefined;
    const config = this.#once('config', () => configFiles(this.files.root));
    const named = [...config, ...backlogFiles, ...specFolders, ...contexts, ...(settings.models ?? []), ...reads.paths];
    const homes = this.#withDependencies(reads.isWholeWorkspace ? this.files.homesUnder('.') : [root, ...reads.homes]);
    const parts = [
      this.#once('outside', () => this.#digestOf(this.files.visibleIn('.'))),
      // Outside all projects, an ignored file counts only when something names it.
      homes.filter((home) => home !== '.' || root === '.').map((home) => this.#ofHome(home)),
      [...new Set(named)].filter((glob) => !glob.startsWith('!')).map((glob) => this.#ofGlob(glob)),
      [layersOf(settings), settings.services, settings.models, backlogFiles, contexts],
      kind === 'sync' ? contextFiles.map((file) => this.#ownFormatOf(file)) : [],
    ];
    const ofConfig = config.flatMap((file) =>
      this.#once(`env ${file}`, () => variablesNamedIn(this.files.read(file) ?? '')),
    );
    // A secret that the config hands to an agent decides no result, and differs between machines.
    const variables = [...reads.variables, ...ofConfig.filter((one) => !/KEY|TOKEN|SECRET|PASSWORD/i.test(one))];
    return { files: digest(parts), variables: [...new Set(variables)].sort(), runtime: [...reads.runtime].sort() };
  }

  async #ofChecks(project: Project): Promise<Reads> {
    const { name, root, settings } = project;
    const reads = new Reads();
    const backlog = this.#backlogOf(project);
    const commands = [
      ...(backlog?.gates ?? []),
      ...(backlog?.tasks ?? []).flatMap(
        ({ status, verification }) => (status === 'done' && verification?.command) || [],
      ),
      ...[settings.services.up, settings.services.down].flatMap((command) => command ?? []),
    ].map((command) => ({ command, cwd: '.' }));
    for (const { target, command, cache } of layersOf(settings)) {
      reads.isUncacheable ||= cache === false;
      if (target === undefined) commands.push({ command, cwd: '.' });
      else {
        const found = readsOfTarget(this.nx.graph, this.nx.json, { project: name, target });
        reads.add(found.reads);
        for (const task of found.undeclared)
          commands.push(...(this.graph.get(task.project)?.targets[task.target]?.commands ?? []));
      }
    }
    for (const { command, cwd } of commands)
      reads.add(await this.#once(`command ${cwd}\0${command}`, () => readsOfCommand(this.files, command, cwd)));
    for (const { path } of settings.worktree.copy) reads.paths.add(path);
    for (const folder of ['.', root]) for (const file of this.files.dotEnvFilesIn(folder)) reads.paths.add(file);
    return reads;
  }

  /** The backlog is left out, as it is from the draft's own key, which has the last word on a draft that Nx hands over. */
  #forDraft(project: Project): string {
    const { root, settings, specFolders, contexts, planTemplates, agentGuides } = project;
    const records = this.#once(
      'records',
      () => new Set([...this.graph.keys()].flatMap((name) => this.project(name).backlogFiles)),
    );
    const digestOf = (paths: string[]): string => this.#digestOf(paths.filter((path) => !records.has(path)));
    const named = [...specFolders, ...contexts, ...planTemplates, ...agentGuides, project.learnings];
    const { name, model, command, args } = settings.planner;
    return digest([
      this.#withDependencies([root])
        .filter((home) => home !== '.' || root === '.')
        .map((home) => this.#once(`draft ${home}`, () => digestOf(this.files.visibleIn(home)))),
      digestOf(named.flatMap((glob) => this.files.matching(glob))),
      [name, model, command, args, settings.models, layersOf(settings).map((layer) => layer.name)],
    ]);
  }

  #backlogOf({ backlog, backlogCandidates }: Project): Backlog | undefined {
    const { read } = checkoutFolders(this.files.root);
    const bytes = backlogCandidates.length > 0 ? read(backlog) : undefined;
    return bytes && readBacklog(backlog, bytes, { read });
  }

  /** A hit writes the delta as `ralph-sync` does, which must not undo what a formatter made of it. */
  #ownFormatOf(file: string): string {
    const text = posix.basename(file) === deltaName ? this.files.read(file) : undefined;
    try {
      return text === undefined || text === `${formatJson(JSON.parse(text))}\n` ? '' : text;
    } catch {
      return '';
    }
  }

  #withDependencies(roots: string[]): string[] {
    const all = new Set(roots);
    // Most commands run in the workspace's root, which does not make them depend on all that a root project does.
    for (const root of all)
      if (root !== '.' || roots[0] === '.') for (const other of this.dependencies.get(root) ?? []) all.add(other);
    return [...all].sort();
  }

  #ofHome(home: string): string {
    return this.#once(`home ${home}`, () =>
      this.#digestOf([...this.files.visibleIn(home), ...this.files.ignoredIn(home)]),
    );
  }

  #ofGlob(glob: string): string {
    return this.#once(`glob ${glob}`, () => this.#digestOf(this.files.matching(glob)));
  }

  /** A delta follows from the other files, so writing one changes no key. */
  #digestOf(paths: string[]): string {
    return this.files.digestOf(paths.filter((path) => posix.basename(path) !== deltaName));
  }

  #once<T>(key: string, make: () => T): T {
    if (!this.#known.has(key)) this.#known.set(key, make());
    return this.#known.get(key) as T;
  }
}
