import type { EvidenceRecord } from './evidence.js';

/** How well a landed task is shown to be done. */
export type Grade = 'proven' | 'reviewed' | 'unchecked';

export function gradeOf({
  provenBy = [],
  tddProof,
  review,
}: Pick<EvidenceRecord, 'provenBy' | 'tddProof' | 'review'>): Grade {
  if (provenBy.length > 0 || tddProof) return 'proven';
  return review ? 'reviewed' : 'unchecked';
}
