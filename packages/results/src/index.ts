export { collectResults } from './collect.js';
