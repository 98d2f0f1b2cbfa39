import type { Job, ReviewerTest } from '#core';
import type { Contest, Evidence } from '#loop';

/** What one reviewer is asked to judge. */
export interface Subject {
  kind: 'task' | 'story' | 'branch';
  /** Its id and title name the review, and its text chooses the specs and models that the reviewer gets. */
  job: Job;
  /** The section of the prompt that says what was asked for. */
  brief: string;
  criteria: string[];
  base: string;
  commit: string;
  /** Where the range holds other work too: the files that belong to this subject. */
  paths?: Set<string>;
  /** What the other checks have found. */
  evidence: Evidence[];
  contest?: Contest;
  round: number;
  attempt: number;
  /** What the round before found, and on which commit. */
  earlier?: { findings: string; commit?: string };
  /** What earlier reviewers' findings were reproduced with. */
  reviewerTests?: ReviewerTest[];
}
