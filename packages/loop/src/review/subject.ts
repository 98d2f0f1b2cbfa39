import type { GateResult } from '../events.js';
import type { Contest } from '../guards/contested.js';
import type { LiveQa } from '../qa/live.js';
import type { Job } from '../run.js';
import type { TddProof } from '../tdd/prove.js';
import type { Finding } from './verdict.generated.js';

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
  gates: GateResult[];
  tdd?: TddProof;
  qa?: LiveQa;
  contest?: Contest;
  round: number;
  attempt: number;
  /** The findings of the round before. */
  earlier?: string;
}

/** One round, as the log and the reports keep it. */
export interface Review extends Pick<Subject, 'kind' | 'commit' | 'round'> {
  id: string;
  title: string;
  at: string;
  reviewer: string;
  outcome: 'approved' | 'changes' | 'no-verdict';
  /** The reviewer's own, or why its answers were refused. */
  summary: string;
  criteria: { criterion: string; met: boolean; evidence: string }[];
  contested: { path: string; approved: boolean; reason: string }[];
  findings: (Pick<Finding, 'step' | 'blocking' | 'problem'> & { file?: string; line?: number })[];
  tried?: string;
}
