import { RalphError } from '#config';

/** The file can be read but holds no task, so it may be no backlog at all. */
export class NoTasksError extends RalphError {}
