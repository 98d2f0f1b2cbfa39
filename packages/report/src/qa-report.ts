import type { Task } from '#backlog';
import { findProblems } from '#config';
import type { LoopEvent } from '#loop';
import type { ReportFolder } from './folder.js';
import type { QaReport, QaStory, QaTask } from './qa-report.generated.js';

const fileName = 'qa_report.json';

/** Keeps `qa_report.json` current. The tasks of earlier runs stay in it. */
export function qaReporter(folder: ReportFolder, project: string): (event: LoopEvent) => void {
  const earlier = folder.read(fileName);
  const previous = earlier && findProblems('qa-report', earlier).length === 0 ? (earlier as QaReport) : undefined;
  const report: QaReport = {
    version: 1,
    project,
    target: 'build',
    passed: false,
    stories: previous?.stories,
    tasks: previous?.tasks ?? [],
  };
  const proofs = new Map<string, Pick<QaTask['attempts'][number], 'tdd' | 'liveQa'>>();
  // The file is written twice for each task, so only the entry that has changed is worked out again.
  const texts = new WeakMap<object, string>();
  let isBranchReview = false;
  const storyOf = (id: string): QaStory | undefined => {
    const story = report.stories?.find((other) => other.id === id);
    if (story) texts.delete(story);
    return story;
  };
  const entryOf = ({ id, title }: Pick<Task, 'id' | 'title'>): QaTask => {
    const entry = report.tasks.find((task) => task.id === id) ?? { id, title, state: 'open', attempts: [] };
    if (!report.tasks.includes(entry)) report.tasks.push(entry);
    texts.delete(entry);
    return Object.assign(entry, { title });
  };
  const checked = (result: Partial<QaReport>): QaReport =>
    Object.assign(report, previous, { stopped: undefined }, result);
  return (event) => {
    // ralph-review's rounds are no part of a task's way, and come with its result.
    if (isBranchReview && event.type !== 'branch-reviewed') return;
    switch (event.type) {
      case 'run-started':
        report.branch = event.branch;
        break;
      case 'checked':
        report[event.purpose] = event.purpose === 'regression' ? (report.regression ?? event.results) : event.results;
        break;
      case 'proofs-gathered':
        return void proofs.set(event.task.id, {
          tdd: event.tdd.status === 'off' ? undefined : event.tdd,
          liveQa: event.liveQa,
        });
      case 'attempt-ended': {
        const { task, attempt, gates, rejection, savedAs, evidence } = event;
        const entry = Object.assign(entryOf(task), { state: 'open', commit: undefined, evidence });
        entry.attempts.push({
          attempt,
          outcome: rejection?.kind ?? 'passed',
          summary: rejection?.summary,
          detail: rejection?.detail,
          savedAs,
          gates,
          ...proofs.get(task.id),
        });
        proofs.delete(task.id);
        break;
      }
      case 'reviewed': {
        const { review } = event;
        const entry = review.kind === 'story' ? storyOf(review.id.replace(/^story:/, '')) : entryOf(review);
        if (entry) entry.reviews = [...(entry.reviews ?? []), review];
        break;
      }
      case 'story-started': {
        const { id, title } = event.story;
        const story = { id, title, state: 'open' as const, reviews: storyOf(id)?.reviews ?? [] };
        report.stories = [...(report.stories ?? []).filter((other) => other.id !== id), story];
        break;
      }
      case 'story-ended':
        Object.assign(storyOf(event.story.id) ?? {}, { state: event.state, reason: event.reason });
        break;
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
      // A check that never comes to its end must not leave the last one's pass.
      case 'verify-started':
        checked({ target: 'verify', passed: false, verify: undefined });
        break;
      case 'branch-review-started': {
        isBranchReview = true;
        const { branch, base, commit } = event;
        const failure = 'The review has not come to its end.';
        checked({
          target: 'review',
          passed: false,
          branchReview: { branch, base, commit, gates: [], failure, reviews: [] },
        });
        break;
      }
      case 'verify-ended':
        checked({ target: 'verify', passed: event.ok, verify: event.results });
        break;
      case 'branch-reviewed': {
        const { ok, ...branchReview } = event.result;
        checked({ target: 'review', passed: ok, branchReview });
        break;
      }
      default:
        return;
    }
    folder.write(fileName, report, { depth: 2, kept: texts });
  };
}
