import { decodeLossy } from '#config';
import { pathsIn, readFiles, type Repository } from '#git';
import type { AttemptChange, Snapshot } from '#guards';
import type { Diff } from './diff.js';

const largestCompared = 2 * 1024 * 1024;

/** An attempt as the guards take it, with no gates. */
export function attemptChange(repository: Repository, { work, changes }: Diff): AttemptChange {
  return {
    changes: changes.map(({ before, after }) => ({ before: before?.path, after: after?.path })),
    before: snapshot(repository, work.base),
    after: snapshot(repository, work.commit),
    gates: { targets: [], commands: [], configFiles: [] },
  };
}

export function snapshot(repository: Repository, commit: string): Snapshot {
  let paths: Promise<string[]> | undefined;
  let batch: { paths: string[]; files: Promise<Map<string, Buffer>> } | undefined;
  return {
    paths: () => (paths ??= pathsIn(repository, commit)),
    async read(path) {
      // Reads that are asked for together share one git process.
      if (!batch) {
        const wanted: string[] = [];
        const files = new Promise(setImmediate).then(() => {
          batch = undefined;
          return readFiles(repository, commit, wanted);
        });
        batch = { paths: wanted, files };
      }
      if (!repository.toRepositoryPath(path).startsWith('../')) batch.paths.push(path);
      const bytes = (await batch.files).get(path);
      const text = bytes && bytes.length <= largestCompared ? decodeLossy(bytes) : undefined;
      return text?.includes('\0') ? undefined : text;
    },
  };
}
