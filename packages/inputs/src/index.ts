export { type Diff, diffOf, namesFile, noteNames, workPaths } from './diff.js';
export { editedBacklog } from './edited-backlog.js';
export { FileSource } from './file-source.js';
export { withoutFinished } from './finished-issues.js';
export { listFollowUps } from './follow-ups.js';
export { backlogInCheckout, Inputs, interviewRecordMark, type OwnEdit } from './inputs.js';
export { finishedIssues, readKnownIssues, withKnownIssue, withoutKnownIssue } from './known-issues.js';
export { type LandingOf, Landings } from './landings.js';
export { additionTo, isAppendedTo } from './learnings.js';
export { mayChange } from './may-change.js';
export {
  checkRequirements,
  contextAt,
  contextFilesAt,
  contextInCheckout,
  deltaFileOf,
  requirementsOf,
} from './models/context.js';
export { pathsOfSpecCheck } from './models/paths.js';
export { scopeOf } from './models/scope.js';
export { tasksToRestore } from './models/tasks.js';
export { documents, quotedFiles } from './prompt/documents.js';
export { modelsSection } from './prompt/models.js';
export { skills } from './prompt/skills.js';
export { chooseSpecs, specsSection } from './prompt/specs.js';
export { guidanceSection, taskSection } from './prompt/task.js';
export {
  checkPlaceholders,
  fill,
  ownTemplate,
  placeholdersIn,
  render,
  withCoderSections,
  withPlaceholders,
} from './prompt/template.js';
export { workspaceSection } from './prompt/workspace.js';
export { attemptChange, snapshot } from './snapshot.js';
export type { TaskSource } from './task-source.js';
