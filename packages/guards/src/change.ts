/** One file that an attempt touched. Paths use `/` and are relative to the workspace root; a few start with `../`. */
export interface FileChange {
  /** Undefined for a new file. It differs from `after` when git sees a move. */
  before?: string;
  /** Undefined for a deleted file. */
  after?: string;
}

/** The files of one commit. */
export interface Snapshot {
  /** Every path in the commit. */
  paths(): Promise<readonly string[]>;
  /** Undefined when the file is missing, binary or too large to compare. */
  read(path: string): Promise<string | undefined>;
}

/** A snapshot that answers each question once. */
export interface Tree {
  read(path: string): Promise<string | undefined>;
  paths(): Promise<ReadonlySet<string>>;
  /** The nearest folder above the path that has a manifest, else `.`. */
  projectOf(path: string): Promise<string>;
}

/** How the gates ran before the attempt. */
export interface GateDefinition {
  /** The Nx targets that gates run, with those that they depend on. */
  targets: string[];
  /** Every shell command that a gate runs, with the folder it runs in (`.` for the workspace root). */
  commands: {
    command: string;
    cwd: string;
    /** It starts the app for live QA, so a program that it runs is the product, whatever its name. */
    serves?: boolean;
  }[];
  /** Other files that the targets' options name as their configuration. */
  configFiles: string[];
  /** Whether the gates report, by name, the tests of a folder, which has these test files. Without this, they are taken to. */
  reportsTestsIn?(folder: string, files: string[]): Promise<boolean>;
}

export interface AttemptChange {
  changes: FileChange[];
  before: Snapshot;
  after: Snapshot;
  gates: GateDefinition;
  /** The words of the task. */
  task?: string;
}

export interface Weakening {
  path: string;
  /** A phrase for the agent and the user that follows the path: `skips the test "adds tax" (line 12)`. */
  reason: string;
}

/** A function or a value of a test helper that was rewritten. */
export interface AlteredDefinition {
  name: string;
  line: number;
  /** It has a say in whether a test passes, and does not merely set one up. */
  decides: boolean;
}

/** What to put at a path to have a protected file as it was. */
export type Original =
  | { path: string; restore: 'file' }
  | { path: string; restore: 'absence' }
  /** For a file that is protected only in part, such as a package.json: the new text with the old parts put back. */
  | { path: string; restore: 'text'; text: string };

/** A test file whose new tests are empty. */
export interface StandIn {
  path: string;
  text: string;
}

export interface ProtectedFileFindings {
  weakenings: Weakening[];
  /** Empty when running the gates with the protected files as they were could show nothing new. */
  originals: Original[];
  /** Whether that run needs no build, linter or type check. */
  areForRunnersAlone: boolean;
  /** The new files among those that act only when something names them, as a task's own check may. */
  additions: string[];
  standIns: StandIn[];
}
