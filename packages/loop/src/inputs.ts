import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Backlog, checkDependencies, maxBacklogBytes, readBacklog } from '#backlog';
import { decodeText, RalphError } from '#config';
import { ignoredAmong, listPaths, readFiles, type Repository, untrackedFiles } from '#git';
import { isSpec, type Project } from './project.js';

/** The files that steer the loop. They are read from a commit, or from the user's checkout where git ignores them. */
export class Inputs {
  #last: { bytes: Buffer; backlog: Backlog } | undefined;

  private constructor(
    private readonly repository: Repository,
    private readonly project: Project,
    private readonly ignored: Set<string>,
  ) {}

  static async open(repository: Repository, project: Project): Promise<Inputs> {
    const { backlog, learnings, knownIssues, promptTemplates, agentGuides, specFolders, contextFiles } = project;
    const specs = (await untrackedFiles(repository, specFolders)).filter((path) => isSpec(project, path));
    const paths = [backlog, learnings, knownIssues, ...promptTemplates, ...agentGuides, ...contextFiles, ...specs];
    return new Inputs(repository, project, new Set(await ignoredAmong(repository, paths)));
  }

  isIgnored(path: string): boolean {
    return this.ignored.has(path);
  }

  async bytes(commit: string, paths: string[]): Promise<Map<string, Buffer>> {
    const files = await readFiles(
      this.repository,
      commit,
      paths.filter((path) => !this.isIgnored(path)),
    );
    for (const path of paths.filter((candidate) => this.isIgnored(candidate))) {
      const file = join(this.repository.workspaceRoot, path);
      if (existsSync(file)) files.set(path, readFileSync(file));
    }
    return files;
  }

  async texts(commit: string, paths: string[]): Promise<Map<string, string>> {
    return new Map([...(await this.bytes(commit, paths))].map(([path, bytes]) => [path, decodeText(bytes).text]));
  }

  async backlog(commit: string): Promise<Backlog> {
    const file = this.project.backlog;
    const bytes = (await this.bytes(commit, [file])).get(file);
    if (!bytes)
      throw new RalphError(
        `${file} is not in commit ${commit.slice(0, 7)}, the tip of the run's branch. Commit it there and run again.`,
      );
    if (this.#last?.bytes.equals(bytes)) return this.#last.backlog;
    const backlog = readBacklog(file, bytes);
    checkDependencies(backlog);
    this.#last = { bytes, backlog };
    return backlog;
  }

  async specPaths(commit: string): Promise<string[]> {
    const paths = [...(await listPaths(this.repository, commit, this.project.specFolders)), ...this.ignored];
    return paths.filter((path) => isSpec(this.project, path));
  }
}

/** The backlog as it is in the user's checkout. Undefined when the project has none. */
export function backlogInCheckout(workspaceRoot: string, { name, backlog, settings }: Project): Backlog | undefined {
  const file = join(workspaceRoot, backlog);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() && settings.backlog) {
    throw new RalphError(
      `${backlog} is no file, but ralph.config.ts names it as projects.${name}.backlog. Create it, or correct the path, which starts at the workspace root.`,
    );
  }
  if (!stats?.isFile()) return undefined;
  // The reader refuses by length alone, so a huge file need not be read.
  return readBacklog(
    backlog,
    stats.size > maxBacklogBytes ? Buffer.allocUnsafe(maxBacklogBytes + 1) : readFileSync(file),
  );
}
