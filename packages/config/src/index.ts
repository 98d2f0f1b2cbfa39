export type * from './config.generated.js';
export type * from './hook-events.js';
export { nameOf } from './agent-name.js';
export { errorCode, RalphError } from './error.js';
export { applyEdits, type Edit, keyNodes, member, parseJson, plainKey, repeatedKey, setMember } from './json-text.js';
export { addChild, addItems, formatJson, removeChild, removeItems, replaceNode, reviseObject } from './json-edit.js';
export { attemptPath, configFileNames, configFiles, findConfigFile, withImports } from './files.js';
export { loadConfig } from './load.js';
export { didYouMean } from './nearest.js';
export { findProblems, formatPath, type Problem } from './problems.js';
export { fixedPort, type Qa, type QaPage, type Serve, withPort } from './qa.js';
export { schemaPathFrom, standaloneSchema } from './schema.js';
export {
  type Agent,
  agentsOf,
  type Layer,
  type Role,
  type Settings,
  settingsFor,
  toLayer,
  type Webhook,
  withAgent,
} from './settings.js';
export { appendText, decodeLossy, decodeText, type DecodedText, lineAndColumn } from './text.js';
export { writeWhole } from './write-whole.js';
