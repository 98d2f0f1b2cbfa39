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
  const read = <T>(name: string, schema: Parameters<typeof findProblems>[0]): T | undefined => {
    try {
      const report: unknown = JSON.parse(readFileSync(join(folder, name), 'utf8'));
      return findProblems(schema, report).length === 0 ? (report as T) : undefined;
    } catch {
      return undefined;
    }
  };
  return {
    qa: read('qa_report.json', 'qa-report'),
    status: read('status.json', 'status'),
    metrics: read('metrics.json', 'metrics'),
  };
}
