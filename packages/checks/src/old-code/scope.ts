import { isInBacklog, type Job } from '#core';
import type { Project } from '#project';

/** Whether a job must bring a test that fails without it. A repair or the mending of a story has no task to opt out with. */
export function tddFor({ settings }: Project, job: Job): 'required' | 'opted-out' | 'off' {
  if (!isInBacklog(job)) return 'off';
  if (job.tdd ?? settings.tdd) return 'required';
  return settings.tdd ? 'opted-out' : 'off';
}
