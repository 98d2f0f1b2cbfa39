import { decodeText, RalphError } from '#config';
import type { Backlog } from './backlog.js';
import { readPrd } from './prd.js';

/** The names under which a backlog is found in a project's root. */
export const backlogFileNames = ['prd.json'];

export const maxBacklogBytes = 20 * 1024 * 1024;

export function readBacklog(file: string, bytes: Buffer): Backlog {
  if (bytes.length > maxBacklogBytes) {
    throw new RalphError(`${file} is larger than 20 MB, the limit for a backlog. Move finished tasks to another file.`);
  }
  return readPrd(file, decodeText(bytes));
}
