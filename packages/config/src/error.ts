/** Something that the user must fix. The message says where, what and what to do, and is shown without a stack. */
export class RalphError extends Error {
  override name = 'RalphError';
}

/** The system's code for a failure, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
