import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeWhole } from '#config';
import { removeFolder, type Worktree } from '#git';

/** One set of untracked files, with a note on them. They wait beside a worktree, where its programs cannot write. */
export class Spare<Note> {
  readonly #folder: string;
  readonly #noteFile: string;

  constructor(private readonly worktree: Worktree) {
    this.#folder = `${worktree.root}.spare`;
    this.#noteFile = join(this.#folder, 'note.json');
  }

  /** Undefined unless all the files have arrived. */
  get note(): Note | undefined {
    return existsSync(this.#noteFile) ? (JSON.parse(readFileSync(this.#noteFile, 'utf8')) as Note) : undefined;
  }

  /** Moves these paths out of the worktree, in place of the last set. */
  put(paths: string[], note: Note): void {
    this.drop();
    for (const [index, path] of paths.entries()) move(this.worktree.file(path), join(this.#folder, String(index)));
    writeWhole(this.#noteFile, JSON.stringify(note));
  }

  /** Moves the same paths back. */
  takeBack(paths: string[]): void {
    removeFolder(this.#noteFile);
    for (const [index, path] of paths.entries()) move(join(this.#folder, String(index)), this.worktree.file(path));
    this.drop();
  }

  drop(): void {
    removeFolder(this.#noteFile);
    removeFolder(this.#folder);
  }
}

function move(from: string, to: string): void {
  if (!lstatSync(from, { throwIfNoEntry: false })) return;
  // A folder may be there already, for a copied file in it.
  removeFolder(to);
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}
