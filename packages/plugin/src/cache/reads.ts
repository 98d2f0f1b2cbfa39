/** What a target's result depends on, beyond its project and the files outside all projects. */
export class Reads {
  /** Project roots. */
  readonly homes = new Set<string>();
  /** Paths and globs, of ignored files too. */
  readonly paths = new Set<string>();
  readonly variables = new Set<string>();
  /** Commands whose output counts. */
  readonly runtime = new Set<string>();
  isWholeWorkspace = false;
  /** Something says that it must run each time. */
  isUncacheable = false;

  add(other: Reads): void {
    for (const list of ['homes', 'paths', 'variables', 'runtime'] as const)
      for (const entry of other[list]) this[list].add(entry);
    this.isWholeWorkspace ||= other.isWholeWorkspace;
    this.isUncacheable ||= other.isUncacheable;
  }
}

// They say where and as whom a command runs, and differ between any two machines.
const placeVariable = /^(PATH|HOME|USER|SHELL|(OLD)?PWD|TMPDIR|TERM|_|NX_\w+)$/;

/** The variables that a command or a script reads by name. */
export function variablesNamedIn(text: string): string[] {
  const named = /(?:\$[{(]?|%(?=\w+%)|\benv\.|\b(?:env|environ|getenv|environ\.get)[[(]['"])([A-Za-z_]\w*)/g;
  return [...text.matchAll(named)].flatMap(([, name = '']) => (placeVariable.test(name) ? [] : name));
}
