/** 0: it runs. 1: it runs under some condition. 2: it never runs. */
export type Doubt = 0 | 1 | 2;

/** Why an assertion can never fail its test. */
export type Fault = 'unreachable' | 'swallowed' | 'shadowed' | 'trivial';

/** 1: the value exists or has a type. 2: it has some property. 3: it is exactly this. */
export type Strength = 1 | 2 | 3;

export interface Claim {
  /** What is examined, with constants and parameters replaced by their values. */
  subject: string;
  /** The same, with the names as they are written. */
  written: string;
  /** The names of the functions that the subject calls. */
  calls: string;
  expected: string;
  strength: Strength;
  /** The literals in the subject, and those in what is expected. */
  literals?: () => { inputs: string[]; answers: string[] };
  fault?: Fault;
  /** It compares against an object, an array or a snapshot. */
  isStructural?: boolean;
  expectsError?: boolean;
  /** It checks without being a call of an assertion, like an `if` that throws. */
  isHandWritten?: boolean;
  /** A call of a helper that is named like an assertion, and whose code is out of sight. */
  isOpaque?: boolean;
}

export interface Assertion extends Claim {
  source: string;
  line: number;
  doubt: Doubt;
  /** It runs for the rows of a table that cannot be read. */
  isOpenEnded: boolean;
  isInCatch: boolean;
}

export interface Case {
  /** A `file` holds what is outside every test, and a `helper` is an exported function. */
  kind: 'test' | 'file' | 'helper';
  path: string;
  line: number;
  /** The titles of the groups around it. */
  group: string;
  title: string;
  skip: Doubt;
  /** How many rows of tables and loops it runs for. */
  runs: number;
  isEmpty: boolean;
  /** It is a `todo`, which no runner reports as passed. */
  isPlanned?: boolean;
  /** It runs something, besides its assertions, that would fail it by throwing or by not compiling. */
  mayThrow?: boolean;
  /** It names a type, so the type check may be what it is there for. */
  namesTypes: boolean;
  /** Its names and literals, by which it is recognised under another title. */
  words: Set<string>;
  /** With helpers and tables written out. */
  assertions: Assertion[];
}

/** Something that a file should not gain. */
export interface Mark {
  key: string;
  reason: string;
  line: number;
}

export interface Suite {
  path: string;
  cases: Case[];
  marks: Mark[];
}
