// Made from schemas/qa-report.schema.json by `npm run generate`.

/**
 * qa_report.json: what the gates found. Tasks add up over runs; the rest describes the last one.
 */
export interface QaReport {
  version: 1;
  project: string;
  /**
   * What wrote the report last.
   */
  target: 'build' | 'verify';
  /**
   * Whether that target succeeded. False while it runs.
   */
  passed: boolean;
  /**
   * Why the run ended early.
   */
  stopped?: string;
  branch?: string;
  /**
   * The check before the first task.
   */
  regression?: QaGate[];
  /**
   * The layers that run once the backlog is finished.
   */
  end?: QaGate[];
  /**
   * The layers of the last ralph-verify.
   */
  verify?: QaGate[];
  /**
   * Layers that failed and then passed on the same commit.
   */
  flaky?: string[];
  /**
   * Layers that were red before the run and still are.
   */
  redThroughout?: string[];
  tasks: QaTask[];
}
export interface QaGate {
  project: string;
  layer: string;
  /**
   * 'flaky' passed when it was run again. 'red-before' also fails without the change.
   */
  status: 'passed' | 'flaky' | 'failed' | 'red-before';
  required: boolean;
  cached: boolean;
  /**
   * Of the process that ran the layer, which may have served several projects.
   */
  durationMs: number;
  /**
   * The whole output, relative to the workspace root.
   */
  log: string;
  /**
   * The two ends of a failure's output.
   */
  output?: string;
}
export interface QaTask {
  id: string;
  title: string;
  state: 'open' | 'done' | 'failed' | 'blocked';
  /**
   * The commit that passed and landed.
   */
  commit?: string;
  attempts: {
    attempt: number;
    outcome: 'passed' | 'no-change' | 'guard' | 'gate' | 'cut-off' | 'conflict' | 'question';
    summary?: string;
    detail?: string;
    /**
     * The ref that keeps a rejected attempt's work.
     */
    savedAs?: string;
    gates: QaGate[];
  }[];
}
