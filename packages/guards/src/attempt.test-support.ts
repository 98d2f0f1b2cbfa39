import type { FileChange, GateDefinition, ProtectedFileFindings, Snapshot } from './change.js';
import { compareProtectedFiles } from './compare.js';

export type Files = Record<string, string>;

/** A new text, `null` for a deletion, or a move with an optional new text. */
export type Edits = Record<string, string | null | { to: string; text?: string }>;

export interface Compared extends ProtectedFileFindings {
  /** Each weakening as the retry prompt shows it, one a line. */
  report: string;
  /** The candidate with the originals applied. */
  rerun: Files;
  reads: string[];
}

/** For gates that know only exit codes. */
export const withoutResults = { reportsTestsIn: (): Promise<boolean> => Promise.resolve(false) };

/** Runs the guards on some edits to files that are held in memory. */
export async function compareEdits(
  before: Files,
  edits: Edits,
  { task, ...gates }: Partial<GateDefinition> & { task?: string } = {},
): Promise<Compared> {
  const after = new Map(Object.entries(before));
  const changes = Object.entries(edits).map(([path, edit]): FileChange => {
    after.delete(path);
    if (edit === null) return { before: path };
    const { to, text = before[path] ?? '' } = typeof edit === 'string' ? { to: path, text: edit } : edit;
    after.set(to, text);
    return { before: path in before ? path : undefined, after: to };
  });
  const reads: string[] = [];
  const snapshotOf = (files: ReadonlyMap<string, string>): Snapshot => ({
    paths: () => Promise.resolve([...files.keys()]),
    read(path) {
      reads.push(path);
      return Promise.resolve(files.get(path));
    },
  });
  const findings = await compareProtectedFiles({
    changes,
    task,
    before: snapshotOf(new Map(Object.entries(before))),
    after: snapshotOf(after),
    gates: { targets: ['test', 'lint'], commands: [], configFiles: [], ...gates },
  });

  const rerun = new Map(after);
  for (const original of findings.originals) {
    if (original.restore === 'absence') rerun.delete(original.path);
    else rerun.set(original.path, original.restore === 'text' ? original.text : (before[original.path] ?? ''));
  }
  const report = findings.weakenings.map(({ path, reason }) => `${path} ${reason}`).join('\n');
  return { ...findings, report, reads, rerun: Object.fromEntries(rerun) };
}
