export type {
  FileChange,
  GateDefinition,
  JudgedChange,
  JudgeFindings,
  Original,
  Snapshot,
  Weakening,
} from './change.js';
export { extendsCommand } from './commands/extends.js';
export { compareJudges } from './compare.js';
export { isTestFile } from './tests/names.js';
export { currentName } from './manifests/targets.js';
