import { prisma } from './prisma/index.js';
import { python } from './python/index.js';
import type { Source } from './source.js';
import { typescript } from './typescript/index.js';

export const sources: Source[] = [typescript, prisma, python];

export function sourceOf(file: string): Source | undefined {
  return sources.find((source) => source.handles(file));
}

export function isModelFile(file: string): boolean {
  return sourceOf(file) !== undefined;
}
