import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProblems } from '#config';
import type { Metrics } from './metrics.generated.js';
import type { QaReport } from './qa-report.generated.js';
import type { StatusReport } from './status.generated.js';

export interface SavedReports {
  qa?: QaReport;
  status?: StatusReport;
  metrics?: Metrics;
}

/** What a project's folder of reports holds. A file that is missing or damaged is left out. */
export function savedReports(folder: string): SavedReports {
  return {
    qa: savedQaReport(folder),
    status: read(join(folder, 'status.json'), 'status'),
    metrics: read(join(folder, 'metrics.json'), 'metrics'),
  };
}

export const qaFileName = 'qa_report.json';

export function savedQaReport(folder: string): QaReport | undefined {
  return read(join(folder, qaFileName), 'qa-report');
}

function read<T>(file: string, schema: string): T | undefined {
  try {
    const report: unknown = JSON.parse(readFileSync(file, 'utf8'));
    return findProblems(schema, report).length === 0 ? (report as T) : undefined;
  } catch {
    return undefined;
  }
}
