import { findProblems } from '#config';
import type { ReportFolder } from './folder.js';
import type { QaReport } from './qa-report.generated.js';

export const qaFileName = 'qa_report.json';

/** Undefined when it is missing or damaged. */
export function readQaReport(folder: ReportFolder): QaReport | undefined {
  const report = folder.read(qaFileName);
  return report && findProblems('qa-report', report).length === 0 ? (report as QaReport) : undefined;
}
