import type { Source } from '../source.js';
import { ambientStart } from './ambient-text.js';
import { scan } from './scan.js';

export const typescript: Source = {
  handles: (file) => /\.(?:[cm]?[jt]s|[jt]sx)$/.test(file),
  scan,
  isSelfContained: (file, text) => ambientStart(file, text) === undefined,
  read: async (request) => (request.wanted.length === 0 ? [] : (await import('./read.js')).read(request)),
};
