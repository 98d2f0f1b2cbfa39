import type { Task } from '#backlog';
import { findProblems } from '#config';
import type { LoopEvent } from '#loop';
import type { ReportFolder } from './folder.js';
import type { QaReport, QaTask } from './qa-report.generated.js';

const fileName = 'qa_report.json';

/** Keeps `qa_report.json` current. The tasks of earlier runs stay in it. */
export function qaReporter(folder: ReportFolder, project: string): (event: LoopEvent) => void {
  const earlier = folder.read(fileName);
  const previous = earlier && findProblems('qa-report', earlier).length === 0 ? (earlier as QaReport) : undefined;
  const report: QaReport = { version: 1, project, target: 'build', passed: false, tasks: previous?.tasks ?? [] };
  const entryOf = ({ id, title }: Task): QaTask => {
    const entry = report.tasks.find((task) => task.id === id) ?? { id, title, state: 'open', attempts: [] };
    if (!report.tasks.includes(entry)) report.tasks.push(entry);
    return Object.assign(entry, { title });
  };
  return (event) => {
    switch (event.type) {
      case 'run-started':
        report.branch = event.branch;
        break;
      case 'checked':
        report[event.purpose] = event.purpose === 'regression' ? (report.regression ?? event.results) : event.results;
        break;
      case 'attempt-ended': {
        const { task, attempt, gates, rejection, savedAs } = event;
        const entry = Object.assign(entryOf(task), { state: 'open', commit: undefined });
        entry.attempts.push({
          attempt,
          outcome: rejection?.kind ?? 'passed',
          summary: rejection?.summary,
          detail: rejection?.detail,
          savedAs,
          gates,
        });
        if (!rejection) return;
        break;
      }
      case 'task-ended':
        Object.assign(entryOf(event.task), { state: event.state, commit: event.commit });
        break;
      case 'run-ended': {
        const { ok, stopped, branch, flaky, redThroughout } = event.summary;
        // A run with nothing to do has nothing to add, and must not wipe what the last one found.
        if (!report.branch && previous) return;
        Object.assign(report, { passed: ok, stopped, branch, flaky, redThroughout });
        break;
      }
      case 'verify-ended':
        Object.assign(report, {
          ...previous,
          stopped: undefined,
          target: 'verify',
          passed: event.ok,
          verify: event.results,
        });
        break;
      default:
        return;
    }
    folder.write(fileName, report);
  };
}
