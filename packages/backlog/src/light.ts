export { rootsOfBacklog } from './file-names.js';
