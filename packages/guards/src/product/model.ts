// A literal is its text: `417`, `-1.5`, `true`, `null`, or a string without its quotes.

/** A place where code treats particular values apart: a branch, a row of a lookup table, or a function with one result. */
export interface Special {
  line: number;
  /** The function that it is in. */
  owner: string;
  /** The same for the branches that look at one thing, and for the rows of one table. */
  family: string;
  /** The literals that lead to it. */
  keys: string[];
  /** The literals that it gives, when it computes nothing. */
  results: string[];
}

/** What one assertion of a test puts in and expects. */
export interface Example {
  /** The names and literals of the whole test. */
  words: ReadonlySet<string>;
  /** The function whose result it examines. */
  called: string;
  inputs: string[];
  answers: string[];
}
