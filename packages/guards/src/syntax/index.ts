// This folder alone imports the compiler, which is slow to load. Reach it only through `import()` and `import type`.
export { isSameProgram } from './canonical.js';
export type { Assertion, Case, Fault, Suite } from './model.js';
export { configValueOf, withPropertyOf } from './config-value.js';
export { aliasesIn } from './aliases.js';
export { bindingsOf } from './bindings.js';
export { alteredDefinitions } from './definitions.js';
export { effectsOf, importsOfGrowth } from './growth.js';
export { withoutProse } from './prose.js';
export { specialsOf } from './specials.js';
export { readSuite } from './suite.js';
