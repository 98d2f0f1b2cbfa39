import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { Graph } from '#core';
import { Git } from '#light/git';
import { digest } from './names.js';

// What tools write and no check takes for source. Left in, it would make every second run a miss.
const toolOutput =
  /^(\..*|node_modules|dist|build|out|out-tsc|target|bin|obj|coverage|tmp|venv|__pycache__|test-results|playwright-report|.*\.(log|tsbuildinfo|pyc|egg-info))$/;
const neverSource = /^(\.git|\.nx|\.nx-ralph|node_modules|__pycache__)$/;
const largestRead = 8 * 1024 * 1024;
const mostUnlistedFiles = 5000;

/** The checkout's files as they are now, committed or not, by the root of the project that holds each. `.` holds the rest. */
export class Files {
  /** git's id of each file that is as the index has it. The others are read when a key needs them. */
  readonly #ids = new Map<string, string | undefined>();
  readonly #visible = new Map<string, string[]>();
  readonly #ignored = new Map<string, string[]>();
  readonly #roots: Set<string>;

  private constructor(
    readonly root: string,
    graph: Graph,
    private readonly algorithm: string,
  ) {
    this.#roots = new Set([...graph.values()].map((node) => node.root));
  }

  static async list(root: string, graph: Graph): Promise<Files> {
    const git = new Git(root);
    const list = (...args: string[]): Promise<string[]> => git.list(['ls-files', '-z', ...args]);
    const [indexed, changed, ignored] = await Promise.all([
      list('--stage', '-v'),
      list('--modified', '--others', '--exclude-standard', '--exclude=node_modules', '--exclude=.nx'),
      list('--others', '--ignored', '--exclude-standard', '--directory'),
    ]);
    // A workspace that its repository ignores would look the same whatever it holds.
    if (indexed.length + changed.length === 0) throw new Error(`git sees no file in ${root}`);
    const files = new Files(root, graph, / \w{64} /.test(indexed[0] ?? '') ? 'sha256' : 'sha1');
    for (const line of indexed) {
      const [tag, mode, id] = line.split(' ', 3);
      // git does not look at a file that it was told to assume unchanged, nor into a submodule.
      const isKnown = tag === 'H' && mode !== '160000';
      files.#ids.set(line.slice(line.indexOf('\t') + 1), isKnown ? `${mode} ${id}` : undefined);
    }
    for (const path of changed) if (files.#ids.has(path) || !path.endsWith('.log')) files.#ids.set(path, undefined);
    for (const path of [...files.#ids.keys()].sort()) files.#add(files.#visible, path);
    for (const path of ignored) if (!isToolOutput(posix.basename(path))) files.#add(files.#ignored, path);
    return files;
  }

  homeOf(path: string): string {
    if (path.startsWith('../') || posix.isAbsolute(path)) return '.';
    let folder = path.replace(/\/$/, '');
    while (folder !== '.' && !this.#roots.has(folder)) folder = posix.dirname(folder);
    return folder;
  }

  /** The roots of the projects in a folder. */
  homesUnder(folder: string): string[] {
    const prefix = posix.join(folder, '/');
    return [...this.#roots].filter((root) => prefix === './' || root.startsWith(prefix));
  }

  visibleIn(home: string): string[] {
    return this.#visible.get(home) ?? [];
  }

  ignoredIn(home: string): string[] {
    return (this.#ignored.get(home) ?? []).flatMap((path) => this.#walk(path));
  }

  /** Nx loads them for a task, whatever git thinks of them. */
  dotEnvFilesIn(folder: string): string[] {
    const names = this.stats(folder) ? readdirSync(resolve(this.root, folder)) : [];
    const paths = names.filter((name) => /^\.(env(\..+)?|.+\.env)$/.test(name)).map((name) => posix.join(folder, name));
    return paths.filter((path) => this.stats(path)?.isFile());
  }

  /** The files that a path or glob names, ignored or not. */
  matching(glob: string): string[] {
    const stats = this.stats(glob);
    if (stats) return stats.isDirectory() ? this.#inFolder(glob) : [glob];
    const { base, isGlob } = picomatch.scan(glob);
    if (!isGlob) return [];
    const isMatch = picomatch([glob, `${glob}/**`], { dot: true });
    return this.#inFolder(base || '.').filter((path) => isMatch(path));
  }

  /** The same for the same contents, so that a commit or another clone changes nothing. */
  digestOf(paths: string[]): string {
    const entries = [...new Set(paths)].sort().map((path) => [path, this.#idOf(path)]);
    return digest(entries.filter(([, id]) => id !== ''));
  }

  /** Undefined for whatever is no text file of a readable size. */
  read(path: string): string | undefined {
    const stats = this.stats(path);
    return stats?.isFile() && stats.size <= largestRead ? readFileSync(resolve(this.root, path), 'utf8') : undefined;
  }

  /** Undefined for a glob, and for whatever else is no path. */
  stats(path: string): Stats | undefined {
    try {
      return statSync(resolve(this.root, path), { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  #idOf(path: string): string {
    const known = this.#ids.get(path);
    if (known !== undefined && !known.startsWith('120000')) return known;
    const [file, stats] = [resolve(this.root, path), this.stats(path)];
    let id = '';
    // A linked folder or a submodule. git lists none of its files, so `bin` and `build` may well be sources there.
    if (stats?.isDirectory()) id = this.digestOf(this.#walk(path, [], (name) => neverSource.test(name)));
    else if (stats && stats.size > largestRead) id = `${stats.size} ${stats.mtimeMs}`;
    else if (stats?.isFile()) {
      const hash = createHash(this.algorithm).update(`blob ${stats.size}\0`).update(readFileSync(file));
      id = `${stats.mode & 0o100 ? 100755 : 100644} ${hash.digest('hex')}`;
    }
    if (this.#ids.has(path)) this.#ids.set(path, id);
    return id;
  }

  #inFolder(folder: string): string[] {
    const isInside = (path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);
    const homes = [...new Set([this.homeOf(folder), ...this.homesUnder(folder)])];
    const visible = homes.flatMap((home) => this.visibleIn(home).filter(isInside));
    if (visible.length === 0) return this.#walk(folder);
    const ignored = homes.flatMap((home) => this.#ignored.get(home)?.filter(isInside) ?? []);
    return [...visible, ...ignored.flatMap((path) => this.#walk(path))];
  }

  /** For what git does not list. */
  #walk(path: string, found: string[] = [], isSkipped = isToolOutput): string[] {
    const stats = this.stats(path);
    if (stats?.isFile()) found.push(path);
    if (found.length > mostUnlistedFiles) throw new Error(`${path} lies among too many ignored files to read them all`);
    for (const name of stats?.isDirectory() ? readdirSync(resolve(this.root, path)) : [])
      if (!isSkipped(name)) this.#walk(posix.join(path, name), found, isSkipped);
    return found;
  }

  #add(groups: Map<string, string[]>, path: string): void {
    if (path.startsWith('.nx-ralph/')) return;
    const home = this.homeOf(path);
    if (!groups.get(home)?.push(path)) groups.set(home, [path]);
  }
}

function isToolOutput(name: string): boolean {
  return toolOutput.test(name);
}
