import type { Source } from '../source.js';

// A header without its brace counts only at the margin, because a field may be called `model` or `type`.
const header =
  /^[ \t]*(?:model|view|type)[ \t]+([\p{L}_][\p{L}\p{N}_]*)(?=[ \t]*\{)|^(?:model|view|type)[ \t]+(\w+)/gmu;

/** The models, views and composite types of Prisma schemas. */
export const prisma: Source = {
  handles: (file) => file.endsWith('.prisma'),
  scan: (text) =>
    [...text.matchAll(header)].map((match) => {
      const name = match[1] ?? match[2] ?? '';
      return { name, offset: match.index + match[0].length - name.length };
    }),
  read: async (request) => (await import('./read.js')).readPrisma(request),
};
