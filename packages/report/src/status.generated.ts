// Made from schemas/status.schema.json by `npm run generate`.

/**
 * status.json: the state of each task of one project.
 */
export interface StatusReport {
  version: 1;
  project: string;
  /**
   * The task file, if there is one.
   */
  backlog?: string;
  /**
   * Why the backlog cannot be run.
   */
  problem?: string;
  /**
   * The stories whose tasks are done, and that have not passed their QA.
   */
  stories?: {
    id: string;
    title: string;
    state: 'open' | 'failed';
  }[];
  tasks: {
    id: string;
    title: string;
    state: 'open' | 'done' | 'failed' | 'blocked' | 'skipped';
    /**
     * Why it failed, or what blocks it.
     */
    reason?: string;
  }[];
}
