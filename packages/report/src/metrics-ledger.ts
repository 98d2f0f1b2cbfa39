import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import type { ReportFolder } from './folder.js';
import type { RunHead } from './metrics-sums.js';
import type { Span } from './metrics.generated.js';

export interface Entry {
  version: 1;
  run: RunHead;
  span?: Span;
}

/** What every run of a project has done, a line each. It only grows, so runs that overlap share it without a lock. */
export class Ledger {
  readonly #path: string;
  /** Which file has been read, and how far. */
  #read = { file: '', bytes: 0 };

  constructor(private readonly folder: ReportFolder) {
    this.#path = folder.pathOf('.metrics.jsonl');
  }

  get size(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
  }

  record(run: RunHead, span?: Span): void {
    mkdirSync(this.folder.pathOf(''), { recursive: true });
    // The break comes first, so that a line which a kill has torn spoils no other.
    appendFileSync(this.#path, `\n${this.folder.toJson({ version: 1, run, span } satisfies Entry)}`);
  }

  rewind(): void {
    this.#read = { file: '', bytes: 0 };
  }

  /** The entries since the last call. `isWhole` says that they are all, as when the file was deleted and made again. */
  next(): { entries: Entry[]; isWhole: boolean } {
    if (this.size === 0) return { entries: [], isWhole: false };
    const descriptor = openSync(this.#path, 'r');
    try {
      const { ino, birthtimeMs, size } = fstatSync(descriptor);
      const file = `${ino} ${birthtimeMs}`;
      const start = file === this.#read.file && size >= this.#read.bytes ? this.#read.bytes : 0;
      const buffer = Buffer.alloc(size - start);
      const length = readSync(descriptor, buffer, 0, buffer.length, start);
      this.#read = { file, bytes: start + length };
      return { entries: buffer.toString('utf8', 0, length).split('\n').flatMap(toEntry), isWhole: start === 0 };
    } finally {
      closeSync(descriptor);
    }
  }
}

function toEntry(line: string): Entry[] {
  try {
    const entry = JSON.parse(line) as Partial<Entry> | null;
    return entry?.version === 1 && typeof entry.run?.id === 'string' ? [entry as Entry] : [];
  } catch {
    return [];
  }
}
