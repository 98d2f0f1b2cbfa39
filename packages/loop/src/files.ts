import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { RalphError } from '#config';

/** Replaces a file in one step, so that a crash or a full disk leaves the old one. */
export function writeWhole(path: string, content: string | Buffer | IterableIterator<string>): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    const descriptor = openSync(draft, 'w');
    try {
      if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(descriptor, content);
      else writePieces(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (existsSync(file)) chmodSync(draft, statSync(file).mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

let chunk: Buffer | undefined;

/** Takes no more memory than the largest piece. */
function writePieces(descriptor: number, pieces: Iterable<string>): void {
  chunk ??= Buffer.alloc(128 * 1024);
  let used = 0;
  for (const piece of pieces) {
    // No UTF-16 unit takes more than three bytes.
    const most = piece.length * 3;
    if (used + most > chunk.length) {
      writeFileSync(descriptor, chunk.subarray(0, used));
      used = 0;
    }
    if (most > chunk.length) writeFileSync(descriptor, piece);
    else used += chunk.write(piece, used);
  }
  writeFileSync(descriptor, chunk.subarray(0, used));
}

const reserveBytes = 256 * 1024;

/** Sets some room aside. The result gives it up, so that a full disk can still be written down. */
export function reserveRoom(file: string): () => void {
  // Random bytes, which no file system can compress.
  writeFileSync(file, randomBytes(reserveBytes));
  return () => rmSync(file, { force: true });
}

const leastFreeBytes = 16 * 1024 * 1024;

/** On a full disk every agent and gate fails, and none of it is the task's fault. */
export function checkDiskSpace(folders: string[]): void {
  for (const folder of folders.filter((path) => existsSync(path))) {
    const { bavail, bsize, blocks } = statfsSync(folder);
    if (blocks > 0 && bavail * bsize < leastFreeBytes) {
      throw new RalphError(
        `The disk that holds ${folder} is full. Free some space and run again; the run goes on where it stopped.`,
      );
    }
  }
}
