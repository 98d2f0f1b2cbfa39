import { posix } from 'node:path';
import type { NxJsonConfiguration } from '@nx/devkit';
import { type Backlog, readBacklog } from '#backlog';
import { formatJson, type RalphConfig } from '#config';
import { declaredIn, type Graph, type Task } from '#core';
import { configFiles } from '#light/config';
import { type NxGraph, toGraph } from '#light/workspace';
import { checkoutFolders, layersOf, locateProject, type Project } from '#project';
import { rememberedConfig, variablesReadBy } from '../inference/config.js';
import { Files } from './files.js';
import { dependenciesByRoot } from './imports.js';
import { addDeclaredReads } from './layer-reads.js';
import { rememberedModelReads } from './model-reads.js';
import { digest, type Kind } from './names.js';
import { Reads } from './reads.js';

export interface TargetInputs {
  /** A digest of the files and settings. */
  files: string;
  /** Names, in which a `*` stands for any characters. */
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

  static async take(root: string, nxGraph: NxGraph, json: NxJsonConfiguration, loaded?: RalphConfig): Promise<Inputs> {
    const graph = toGraph(nxGraph, json.namedInputs);
    const [files, config] = await Promise.all([Files.list(root, graph), loaded ?? rememberedConfig(root)]);
    return new Inputs({ graph: nxGraph, json }, graph, config, files, await dependenciesByRoot(files, graph));
  }

  #project(name: string): Project {
    const root = this.graph.get(name)?.root ?? '.';
    return this.#once(`project ${name}`, () => locateProject(this.files.root, this.config, name, root));
  }

  /** Undefined when the target must run each time. */
  async of(kind: Kind, name: string): Promise<TargetInputs | undefined> {
    const project = this.#project(name);
    if (kind === 'draft') return { files: this.#forDraft(project), variables: [], runtime: [] };
    const { settings, root, backlogFiles, specFolders, contexts, contextParts, contextFiles } = project;
    const backlog = kind === 'verify' ? this.#backlogOf(project) : undefined;
    const finished = backlog?.tasks.filter(({ status }) => status === 'done') ?? [];
    const reads = kind === 'verify' ? this.#ofChecks(project, backlog?.gates ?? [], finished) : new Reads();
    if (reads.isUncacheable) return undefined;
    const config = this.#once('config', () => configFiles(this.files.root));
    const named = [...config, ...backlogFiles, ...specFolders, ...contexts, ...(settings.models ?? []), ...reads.paths];
    const sources = digest([
      this.#once('outside', () => this.#digestOf(this.files.visibleIn('.'))),
      reads.isWholeWorkspace
        ? this.#once('all', () => digest(this.#ofHomes(['.', ...this.files.homesUnder('.')])))
        : // Outside all projects, an ignored file counts only when an input names it.
          this.#ofHomes(this.#withDependencies([root, ...reads.homes]).filter((home) => home !== '.' || root === '.')),
      [...new Set(named)].filter((glob) => !glob.startsWith('!')).map((glob) => this.#ofGlob(glob)),
      this.#digestOf(contextParts),
      [layersOf(settings), settings.services, settings.models, backlogFiles, contexts],
    ]);
    const parts = [
      sources,
      kind === 'build' ? '' : await this.#ofModels(kind, project, finished, sources),
      kind === 'sync' ? contextFiles.map((file) => this.#ownFormatOf(file)) : [],
    ];
    const ofConfig = config.flatMap((file) =>
      this.#once(`env ${file}`, () => variablesReadBy(this.files.read(file) ?? '')),
    );
    const variables = [...new Set([...reads.variables, ...ofConfig])].sort();
    return { files: digest(parts), variables, runtime: [...reads.runtime].sort() };
  }

  /** A check that declares nothing may read any file, and any variable that it is given. */
  #ofChecks({ name, root, settings }: Project, backlogGates: string[], finished: Task[]): Reads {
    const reads = new Reads();
    const { up, down } = settings.services;
    reads.isWholeWorkspace = [up, down, ...backlogGates, ...finished.map((task) => task.verification)].some(Boolean);
    let getsVariables = false;
    for (const layer of layersOf(settings)) {
      if (layer.target !== undefined && !this.graph.get(name)?.targets[layer.target]) continue;
      reads.isUncacheable ||= layer.cache === false;
      const isCachedTarget = addDeclaredReads(reads, this.nx, name, layer);
      if (!isCachedTarget && layer.inputs) getsVariables = true;
      if (!isCachedTarget && !layer.inputs) reads.isWholeWorkspace = true;
    }
    const variables = [
      ...(getsVariables || reads.isWholeWorkspace ? settings.env : []),
      ...(reads.isWholeWorkspace ? this.#once('declared', () => declaredIn(this.graph)) : []),
    ];
    for (const variable of variables) reads.variables.add(variable);
    for (const { path } of settings.worktree.copy) reads.paths.add(path);
    for (const folder of ['.', root]) for (const file of this.files.dotEnvFilesIn(folder)) reads.paths.add(file);
    return reads;
  }

  /** The spec check follows imports wherever the compiler's settings lead, so it is asked what it reads. */
  async #ofModels(kind: Kind, project: Project, finished: Task[], sources: string): Promise<string> {
    const hasModels =
      project.contexts.some((file) => this.files.stats(file)) ||
      finished.some(({ fieldRequirements }) => fieldRequirements.length > 0);
    if (!hasModels) return '';
    return rememberedModelReads(this.files, `${kind} ${project.name}`, {
      find: async () => (await import('#inputs')).pathsOfSpecCheck(this.files.root, this.graph, project, finished),
      digestOf: ({ homes, files }) => digest([sources, this.#ofHomes(homes), this.#digestOf(files)]),
    });
  }

  /** The backlog is left out, as it is from the draft's own key, which has the last word on a draft that Nx hands over. */
  #forDraft(project: Project): string {
    const { root, settings, specFolders, contexts, contextParts, planTemplates, agentGuides } = project;
    const records = this.#once(
      'records',
      () => new Set([...this.graph.keys()].flatMap((name) => this.#project(name).backlogFiles)),
    );
    const digestOf = (paths: string[]): string => this.#digestOf(paths.filter((path) => !records.has(path)));
    const named = [...specFolders, ...contexts, ...planTemplates, ...agentGuides, project.learnings];
    const { name, model, command, args } = settings.planner;
    return digest([
      this.#withDependencies([root])
        .filter((home) => home !== '.' || root === '.')
        .map((home) => this.#once(`draft ${home}`, () => digestOf(this.files.visibleIn(home)))),
      digestOf([...named.flatMap((glob) => this.files.matching(glob)), ...contextParts]),
      [name, model, command, args, settings.models, layersOf(settings).map((layer) => layer.name)],
    ]);
  }

  #backlogOf({ backlog, backlogCandidates }: Project): Backlog | undefined {
    const { read, children } = checkoutFolders(this.files.root);
    const bytes = backlogCandidates.length > 0 ? read(backlog) : undefined;
    return bytes && readBacklog(backlog, bytes, { read, children });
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
    // An import of a file outside all projects does not bring all that a root project depends on.
    for (const root of all)
      if (root !== '.' || roots[0] === '.') for (const other of this.dependencies.get(root) ?? []) all.add(other);
    return [...all].sort();
  }

  #ofHomes(homes: string[]): string[] {
    return [...new Set(homes)]
      .sort()
      .map((home) =>
        this.#once(`home ${home}`, () =>
          this.#digestOf([...this.files.visibleIn(home), ...this.files.ignoredIn(home)]),
        ),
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
