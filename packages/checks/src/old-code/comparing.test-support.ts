import { type Comparison, type Snapshot, startComparison } from '#guards';

type Files = Record<string, string>;

const snapshotOf = (files: Files): Snapshot => ({
  paths: () => Promise.resolve(Object.keys(files)),
  read: (path) => Promise.resolve(files[path]),
});

/** An attempt that writes `written` over `old`. */
export function comparing(old: Files, written: Files): Comparison {
  return startComparison({
    changes: Object.keys(written).map((path) => ({ before: path in old ? path : undefined, after: path })),
    before: snapshotOf(old),
    after: snapshotOf({ ...old, ...written }),
    gates: { targets: [], commands: [], configFiles: [] },
  });
}
