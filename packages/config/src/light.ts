export { configFiles } from './files.js';
