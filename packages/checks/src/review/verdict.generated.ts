// Made from schemas/verdict.schema.json by `npm run generate`.

/**
 * A reviewer's answer.
 */
export interface ReviewVerdict {
  /**
   * One or two sentences for the people who read the report.
   */
  summary?: string;
  /**
   * One entry for each numbered criterion.
   */
  criteria: {
    number: number;
    /**
     * The code, test or observation that shows it, or what is missing.
     */
    evidence: string;
    /**
     * The names of the tests that show it, of those that the controller has seen pass.
     */
    tests?: string[];
    met: boolean;
  }[];
  /**
   * One entry for each contested file, if the prompt lists any.
   */
  contested?: {
    path: string;
    reason: string;
    approved: boolean;
  }[];
  /**
   * What you ran or did with the running app, and what you saw.
   */
  tried?: string;
  /**
   * What is wrong beyond the criteria.
   */
  findings?: Finding[];
  verdict: 'approve' | 'request-changes';
}
export interface Finding {
  step: 'tests' | 'checks' | 'live-qa' | 'quality' | 'security' | 'design' | 'spec';
  file?: string | null;
  line?: number | null;
  /**
   * What is wrong, and what would mend it.
   */
  problem: string;
  /**
   * True if it says that the code does the wrong thing.
   */
  behaviour?: boolean;
  test?: OfferedTest;
  /**
   * False for a remark that should not hold the change up.
   */
  blocking: boolean;
}
/**
 * A new test file that fails because of it.
 */
export interface OfferedTest {
  /**
   * From the workspace root.
   */
  path: string;
  content: string;
  /**
   * For a gate of which only the exit code is known: the same text with numbers or booleans changed so that it passes now.
   */
  control?: string;
}
