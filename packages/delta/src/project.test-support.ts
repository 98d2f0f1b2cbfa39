import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Scope } from './code/catalog.js';
import type { Context } from './spec/context.js';
import { readContext } from './spec/read.js';

/** Writes code for the length of one test. Each argument is one tier of the scope. */
export function scopeWith(...tiers: Record<string, string>[]): Scope {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ralph-delta-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [file, text] of tiers.flatMap((files) => Object.entries(files))) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  return { root, tiers: tiers.map((files) => Object.keys(files)) };
}

export function contextOf(json: unknown): Promise<Context> {
  return readContext('CONTEXT.json', Buffer.from(JSON.stringify(json)));
}
